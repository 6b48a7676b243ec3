"""Thinning ridges to lines one pixel wide (Guo and Hall, 1989), by table look-up."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import Mask

ROUNDS = 5  # each peels a pixel from every side, and no ridge is wider than ten
# A pixel's eight neighbours are the bits of one byte, anticlockwise from the east.
_WEIGHTS = np.array([[8, 4, 2], [16, 0, 1], [32, 64, 128]], np.float32)
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
BRANCHES = (np.roll(_BITS, 1, axis=1) > _BITS).sum(axis=1).astype(np.uint8)


def neighbours(image: Mask) -> Mask:
    """For each pixel of an image of 0 and 1, the byte that says which neighbours are set."""
    return np.asarray(cv2.filter2D(image, -1, _WEIGHTS, borderType=cv2.BORDER_CONSTANT))


def thinned(ink: Mask) -> Mask:
    lines = ink.copy()
    for stays in _TABLES * ROUNDS:
        lines &= np.asarray(cv2.LUT(neighbours(lines), stays), np.uint8)
    return lines


def _stays(bits: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Which neighbourhoods keep their pixel while the east side is peeled."""
    sides, corners = bits[:, ::2], bits[:, 1::2]
    next_sides = np.roll(sides, -1, axis=1)
    joins_nothing = ((1 - sides) & (corners | next_sides)).sum(axis=1) == 1
    around = np.minimum((sides | corners).sum(axis=1), (corners | next_sides).sum(axis=1))
    sheltered = (bits[:, 1] | bits[:, 2] | (1 - bits[:, 7])) & bits[:, 0]
    return np.asarray(~(joins_nothing & (around >= 2) & (around <= 3) & (sheltered == 0)), np.uint8)


_TABLES = [_stays(_BITS), _stays(np.roll(_BITS, 4, axis=1))]
