"""Counting the ridges that a straight line cuts."""

import cv2
import numpy as np

from fingerclass_gui.domain.fbi import Count
from fingerclass_gui.domain.points import Point
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.grid import CELL

END_GAP = 3  # px: a ridge this near to an end is the end's own
LEAST_INK = 0.2  # of the ridges' usual amplitude


def count_between(analysis: Analysis, a: Point, b: Point) -> Count:
    """The ridges between two points of the unturned image."""
    start, end = analysis.grid.place(a), analysis.grid.place(b)
    places = np.linspace(start, end, min(round(CELL * abs(end - start)) + 1, 30000))
    pixels = (CELL * places + (CELL - 1) / 2 * (1 + 1j)).astype(np.complex64)
    at = pixels.view(np.float32).reshape(1, -1, 2)
    ink = -np.asarray(cv2.remap(analysis.enhanced, at, None, cv2.INTER_LINEAR))[0]  # type: ignore[call-overload]
    peaks = 1 + np.flatnonzero((ink[1:-1] > ink[:-2]) & (ink[1:-1] >= ink[2:]))
    kept = (i for i in peaks if ink[i] > LEAST_INK and END_GAP < i < len(ink) - 1 - END_GAP)
    return Count(a, b, tuple(analysis.grid.point(complex(places[i])) for i in kept))
