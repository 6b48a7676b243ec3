"""Where a print's pattern is, so that training can cut a rolled print down round it."""

import cv2
import numpy as np

from fingerclass_gui.engine.grid import Flow, blur
from fingerclass_gui.engine.models.views import LENGTH_FLOOR, levelled

SIGMA = 4.0  # double cells: takes in three ridges on each side of a core
INWARDNESS = 4  # a power: ridges also bend at a print's edge, which must not count


def find_focus(flow: Flow) -> complex:
    """The place where the ridges curve most as they do over a core. An arch has one too."""
    flow = levelled(flow[::2, ::2])
    smooth, length, inside = (
        blur(values, SIGMA, cv2.BORDER_CONSTANT)
        for values in (flow, np.abs(flow), (flow != 0).astype(np.float32))
    )
    by_y, by_x = np.gradient(smooth / (length + LENGTH_FLOOR * inside + 1e-3))
    # Round a core the field varies as z, and round a delta as its conjugate: this is d/dz.
    likeness = np.abs(by_x - 1j * by_y) * inside**INWARDNESS
    row, column = divmod(int(likeness.argmax()), likeness.shape[1])
    return 2 * complex(column, row)
