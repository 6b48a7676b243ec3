"""A drawn ridge area as a mask, of a print's pixels or of the engine's cells."""

import cv2
import numpy as np

from fingerclass_gui.domain.area import DrawnArea
from fingerclass_gui.engine.ridges.grid import CELL, Grid, Mask

FRACTION_BITS = 4  # OpenCV takes places between pixels as whole numbers of sixteenths
MAX_THICKNESS = 32767  # px: OpenCV's limit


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
