"""The Poincaré index: how far the orientation turns on a closed path (Kawagoe and Tojo, 1984)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import Flow, Mask


class Singularity(NamedTuple):
    """A place on the grid round which the ridges turn by `sign` x 180°: 1 a core, -1 a delta."""

    sign: int
    place: complex


def poincare_index(field: Flow, mask: Mask) -> NDArray[np.int8]:
    """The index, in half turns, of each square of four cells on the print.

    Four steps of under 90° cannot add up to 360°, so a round whorl comes out as two cores side by
    side, which is how the rules count it.
    """
    turns = np.angle(field) / (2 * np.pi)
    across, down = np.rint(np.diff(turns, axis=1)), np.rint(np.diff(turns, axis=0))
    index = across[1:] + down[:, :-1] - across[:-1] - down[:, 1:]
    inside = mask[1:, 1:] & mask[1:, :-1] & mask[:-1, 1:] & mask[:-1, :-1]
    return np.asarray(index * inside, np.int8)


def singularities(field: Flow, index: NDArray[np.int8]) -> list[Singularity]:
    """Every square with an index, placed within it where the field's vector vanishes."""
    found = []
    for square in np.flatnonzero(index != 0).tolist():
        row, column = divmod(square, index.shape[1])
        (a, b), (c, d) = field[row : row + 2, column : column + 2].tolist()
        middle, by_x, by_y = (a + b + c + d) / 4, (b - a + d - c) / 2, (c - a + d - b) / 2
        area = (by_x.conjugate() * by_y).imag or 1.0
        x = min(max((by_y.conjugate() * middle).imag / area, -0.5), 0.5)
        y = min(max((middle.conjugate() * by_x).imag / area, -0.5), 0.5)
        place = complex(column + 0.5 + x, row + 0.5 + y)
        found.append(Singularity(int(np.sign(index[row, column])), place))
    return found
