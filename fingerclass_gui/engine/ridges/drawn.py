"""A drawn ridge area as a mask, of a print's pixels or of the engine's cells, and as outlines."""

from collections.abc import Sequence

import cv2
import numpy as np

from fingerclass_gui.domain.area import DrawnArea
from fingerclass_gui.domain.points import Point
from fingerclass_gui.engine.ridges import masks
from fingerclass_gui.engine.ridges.grid import CELL, Grid, Mask

FRACTION_BITS = 4  # OpenCV takes places between pixels as whole numbers of sixteenths
MAX_THICKNESS = 32767  # px: OpenCV's limit
TOLERANCE = 1.0  # px: an outline may stray this far, which takes the steps out of a slanting edge

Contour = cv2.typing.MatLike


def drawn_pixels(
    area: DrawnArea, width: int, height: int, scale: tuple[float, float] = (1, 1)
) -> Mask:
    """The area on an image of this size, which is the print enlarged by `scale`, x then y."""
    mask = np.zeros((height, width), np.uint8)
    for part in area.parts:
        places = (np.array([(at.x, at.y) for at in part.points]) + 0.5) * scale - 0.5
        corners, value = np.rint(places * 2**FRACTION_BITS).astype(np.int32), (1 - part.removes,)
        if part.brush:
            thickness = min(max(1, round(part.brush * scale[0])), MAX_THICKNESS)
            path = np.concatenate([corners[:1], corners])  # so that one point makes a dot
            cv2.polylines(mask, [path], False, value, thickness, shift=FRACTION_BITS)
        else:
            cv2.fillPoly(mask, [corners], value, shift=FRACTION_BITS)
    return mask


def drawn_cells(area: DrawnArea, grid: Grid) -> Mask:
    """The cells of which the area covers at least half."""
    width, height = grid.columns * CELL, grid.rows * CELL
    fine = drawn_pixels(area, width, height, (width / grid.width, height / grid.height))
    shares = cv2.resize(fine * 255, (grid.columns, grid.rows), interpolation=cv2.INTER_AREA)
    return (np.asarray(shares) > 127).view("u1")


def drawn_outlines(area: DrawnArea, width: int, height: int) -> list[tuple[Point, ...]]:
    """The edge of each piece and of each hole of the area, on a print of this size."""
    return [_points(_simplified(edge, TOLERANCE)) for edge in _edges(area, width, height)]


def enclosing_polygon(
    area: DrawnArea, width: int, height: int, points: Sequence[Point], max_corners: int
) -> tuple[tuple[Point, ...], bool]:
    """One polygon round the area and these points, and whether it is the area's own outline.

    It has no hole, and its sides neither cross nor touch. If the area's outer edge will not do,
    it is the convex hull. An area that is empty, or no wider than a line, has no polygon.
    """
    edges = _edges(area, width, height)
    if not any(map(cv2.contourArea, edges)):
        return (), False
    outer = masks.outer_contours(masks.filled(edges, (height, width)))
    polygon = _within_corners(outer[0], max_corners)
    inside = (cv2.pointPolygonTest(polygon, (at.x, at.y), False) >= 0 for at in points)
    if len(outer) == 1 and _is_simple(polygon) and all(inside):
        return _points(polygon), len(edges) == 1
    spots = np.rint([(at.x, at.y) for at in points]).astype(np.int32).reshape(-1, 1, 2)
    hull = cv2.convexHull(np.concatenate([*outer, spots]))
    # The points are added again, since simplifying may cut off a corner that holds one.
    hull = cv2.convexHull(np.concatenate([_within_corners(hull, max_corners - len(spots)), spots]))
    return (_points(hull) if len(hull) >= 3 else ()), False


def _edges(area: DrawnArea, width: int, height: int) -> Sequence[Contour]:
    mask = drawn_pixels(area, width, height)
    return cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]


def _simplified(edge: Contour, tolerance: float) -> Contour:
    return cv2.approxPolyDP(edge, tolerance, closed=True)


def _within_corners(edge: Contour, max_corners: int) -> Contour:
    tolerance = TOLERANCE
    while len(polygon := _simplified(edge, tolerance)) > max(3, max_corners):
        tolerance *= 1.25
    return polygon


def _is_simple(polygon: Contour) -> bool:
    """Whether it has three corners or more, and no side meets any but its two neighbours."""
    starts = polygon.reshape(-1, 2).astype(float) @ (1, 1j)
    ends, count = np.roll(starts, -1), len(starts)
    # Row i has the corners in the frame of side i, which runs from 0 along the real axis.
    along = (ends - starts).conj()[:, None]
    first, second = ((corners - starts[:, None]) * along for corners in (starts, ends))
    straddles = first.imag * second.imag <= 0
    overlaps = np.maximum(first.real, second.real) >= 0
    overlaps &= np.minimum(first.real, second.real) <= np.abs(along) ** 2
    meets = straddles & straddles.T & overlaps
    apart = np.subtract.outer(np.arange(count), np.arange(count)) % count
    return count >= 3 and not meets[(apart > 1) & (apart < count - 1)].any()


def _points(polygon: Contour) -> tuple[Point, ...]:
    return tuple(Point(x, y) for x, y in polygon.reshape(-1, 2).tolist())
