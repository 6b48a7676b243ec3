"""Morphology on masks of 0 and 1. Lengths are in cells.

It is written on OpenCV because every `classify` runs it, and scikit-image is slow to import. The
tests hold it to scikit-image's discs, hole filling and convex hull.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.ridges.grid import CELL_MM, Mask, Real

SMALL_RADIUS = 6  # up to this, sliding a disc is quicker than measuring distances

NECK = 0.62  # of the thinner lobe's radius: a narrower neck parts two lobes
SLIGHT_NECK = 0.8  # this is enough if the discs that fit in the two do not overlap
LOBE_REACH = 0.9  # of its radius, from its middle: a lobe takes in its corners, but no long spur


def outer_contours(mask: Mask) -> Sequence[cv2.typing.MatLike]:
    """The outer contour of each connected area."""
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def filled(contours: Sequence[cv2.typing.MatLike], shape: tuple[int, ...]) -> Mask:
    """A mask of all that lies on or within the contours, holes included."""
    mask = np.zeros(shape, np.uint8)
    cv2.drawContours(mask, contours, -1, (1,), cv2.FILLED)
    return mask


def without_holes(mask: Mask) -> Mask:
    """The mask with every enclosed gap filled."""
    return filled(outer_contours(mask), mask.shape)


def convex_hull(mask: Mask) -> Mask:
    """Each piece of the mask, filled to its convex hull. This covers smudges at a print's edge."""
    return filled([cv2.convexHull(piece) for piece in outer_contours(mask)], mask.shape)


def components_touching(mask: Mask, seeds: Mask) -> Mask:
    """The connected pieces of the mask that hold any cell of `seeds`."""
    count, found = cv2.connectedComponents(mask)
    kept, numbers = np.zeros(count, np.uint8), np.asarray(found, np.int32)
    kept[numbers[(mask & seeds) > 0]] = 1
    return np.asarray(kept[numbers], np.uint8)


def area_mm2(mask: Mask) -> float:
    return int(np.count_nonzero(mask)) * CELL_MM**2


def depth(mask: Mask) -> Real:
    """Each cell's distance from the nearest one off the mask or the image."""
    distance = cv2.distanceTransform(_padded(mask, 1), cv2.DIST_L2, 5)
    return np.asarray(distance, np.float32)[1:-1, 1:-1]


# Thresholding a distance is morphology with a disc, at a cost that does not grow with its radius.
def dilated(mask: Mask, radius: int) -> Mask:
    """The mask with every cell added that lies within the radius of it."""
    if radius <= SMALL_RADIUS:
        return np.asarray(cv2.dilate(mask, _disc(radius)), np.uint8)
    return (np.asarray(cv2.distanceTransform(1 - mask, cv2.DIST_L2, 5)) < radius + 0.5).view("u1")


def _eroded(mask: Mask, radius: int) -> Mask:
    if radius <= SMALL_RADIUS:
        shrunk = cv2.erode(mask, _disc(radius), borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
        return np.asarray(shrunk, np.uint8)
    return (depth(mask) >= radius + 0.5).view("u1")


@cache
def _disc(radius: int) -> Mask:
    """The cells that those distances put within the radius."""
    all_but_centre = np.ones((2 * radius + 1,) * 2, np.uint8)
    all_but_centre[radius, radius] = 0
    distance = cv2.distanceTransform(all_but_centre, cv2.DIST_L2, 5)
    return (np.asarray(distance) < radius + 0.5).view("u1")


def opened(mask: Mask, radius: int) -> Mask:
    """The mask without the parts that a disc does not fit in."""
    return dilated(_eroded(mask, radius), radius)


def closed(mask: Mask, radius: int) -> Mask:
    """The mask with the gaps filled that a disc does not fit in."""
    result = _eroded(dilated(_padded(mask, radius), radius), radius)
    return result[radius:-radius, radius:-radius]


def _padded(mask: Mask, width: int) -> Mask:
    return np.asarray(cv2.copyMakeBorder(mask, width, width, width, width, cv2.BORDER_CONSTANT))


def split_at_necks(mask: Mask, min_radius: float) -> NDArray[np.int32]:
    """The mask's thick parts, or lobes, numbered from 1, with 0 off them.

    A lobe holds a disc of at least `min_radius`, and is parted from the next at a narrow neck.
    """
    deep = depth(mask)
    lobes, unclaimed = np.zeros(mask.shape, np.float32), deep.copy()
    radii, centres = [0.0], [0j]
    # The deepest first. A centre joined to a deeper one by a broad neck belongs to that one.
    while (radius := float(unclaimed.max())) >= min_radius:
        row, column = divmod(int(unclaimed.argmax()), mask.shape[1])
        part = _component_at(deep > NECK * radius, row, column)
        apart = np.abs(np.array(centres) - complex(column, row)) > radius + np.array(radii)
        if lobes[part].any() and apart[1:].all():
            part = _component_at(deep > SLIGHT_NECK * radius, row, column)
        if not lobes[part].any():
            lobes[part] = len(radii)
            radii.append(radius)
            centres.append(complex(column, row))
        unclaimed[part] = 0
    reach = LOBE_REACH * np.array(radii)
    for step in range(round(reach.max())):
        wider = cv2.dilate(lobes, np.ones((3, 3), np.uint8))
        rows, columns = np.nonzero((lobes == 0) & (wider > 0) & (mask > 0))
        numbers = wider[rows, columns]
        lobes[rows, columns] = numbers * (reach[numbers.astype(int)] > step)
    return lobes.astype(np.int32)


def _component_at(mask: NDArray[np.bool_], row: int, column: int) -> NDArray[np.bool_]:
    _, parts = cv2.connectedComponents(mask.view("u1"))
    return np.asarray(parts == parts[row, column])
