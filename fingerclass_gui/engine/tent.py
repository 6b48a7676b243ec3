"""The sharpest kink in the ridges, which tells a tented arch without points from a plain one."""

from dataclasses import dataclass

import cv2
import numpy as np

from fingerclass_gui.domain.points import Point
from fingerclass_gui.engine.grid import CELL_MM, Flow, Grid, Real, blur

KINK_SIGMA = 1.5  # cells: a tent's spine is only a ridge or two wide
FAINT = 0.1  # of full coherence: a field weaker than this kinks by chance, and counts for little
RIM = 16.0  # cells from the edge, across which a kink counts for less and less


@dataclass(frozen=True)
class Tent:
    """Where the ridges turn most abruptly, and their `kink` there in degrees per mm."""

    point: Point
    kink: float


def find_tent(field: Flow, depth: Real, grid: Grid) -> Tent:
    """Find the sharpest kink of a smoothed field."""
    by_y, by_x = np.gradient(blur(field / (np.abs(field) + FAINT), KINK_SIGMA, cv2.BORDER_CONSTANT))
    change = np.hypot(np.abs(by_x), np.abs(by_y)) * np.minimum(depth / RIM, 1) ** 2
    row, column = divmod(int(np.argmax(change)), grid.columns)
    kink = float(np.degrees(change[row, column])) / 2 / CELL_MM
    return Tent(grid.point(complex(column, row)), kink)
