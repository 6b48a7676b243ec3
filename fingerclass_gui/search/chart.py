"""A coarse chart of a print: the flow, quality and spacing of its ridges, on a fixed square."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import CELL, Flow, Real, blur
from fingerclass_gui.search.minutiae import Places
from fingerclass_gui.search.ridge_map import RidgeMap

# A square holds the flow, whose length is its quality, the period in tenths of a pixel, and a
# spare byte, which lets it be read as one word. The outermost squares are empty.
Chart = NDArray[np.int8]

SIDE, PITCH = 32, 16  # squares along a side, and pixels to a square: 26 mm in all
FULL = 127  # 1, in a signed byte
SHAPE = SIDE, SIDE, 4
_STEPS = (np.arange(SIDE) - (SIDE - 1) / 2) * PITCH
CENTRES = (_STEPS + 1j * _STEPS[:, None]).astype(np.complex64)


def draw_chart(ridges: RidgeMap, middle: complex) -> Chart:
    """`middle` is a place on the cells."""
    flow = blur(ridges.field * ridges.quality, 1.0) * FULL
    layers = np.dstack([flow.real, flow.imag, (10 * ridges.period).clip(0, FULL)])
    cells = (CENTRES[1:-1, 1:-1] / CELL + middle).astype(np.complex64)
    chart = np.zeros(SHAPE, np.int8)
    chart[1:-1, 1:-1, :3] = np.rint(cv2.remap(layers, cells.real, cells.imag, cv2.INTER_LINEAR))
    return chart


def read(charts: Chart, places: Places, rows: NDArray[np.intp] | None = None) -> tuple[Flow, Real]:
    """The flow and period at some places: on one chart, or each row of them on one of `rows`."""
    squares = np.ascontiguousarray(places, np.complex64)[..., None].view(np.float32) * np.float32(
        1 / PITCH
    )
    squares = (squares + SIDE / 2).clip(0, SIDE - 1).astype(np.intp)
    index = squares[..., 1] * SIDE + squares[..., 0]
    if rows is not None:
        index += rows[:, None] * SIDE**2
    values = charts.view(np.int32).take(index)[..., None].view(np.int8).astype(np.float32)
    return values.view(np.complex64)[..., 0] * np.float32(1 / FULL), values[..., 2] * np.float32(
        0.1
    )
