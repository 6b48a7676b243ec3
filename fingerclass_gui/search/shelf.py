"""Many templates in a few arrays, so that one operation covers them all."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search.minutiae import Places
from fingerclass_gui.search.template import FULL, HEAD, POINT, Template

Rows = NDArray[np.intp]


class Tray(NamedTuple):
    """The minutiae of some rows, as [row, minutia], padded with ones of no quality."""

    rows: Rows
    places: Places
    ways: Places
    quality: Real
    descriptors: Real


class Shelf:
    """`fingers` are equal for impressions of one finger. It never changes, so threads can share it."""

    def __init__(self, templates: Iterable[Template], fingers: Sequence[int] | None = None) -> None:
        heads, points, counts = bytearray(), bytearray(POINT.itemsize), []
        for template in templates:
            heads += template.head.tobytes()
            points += template.points.tobytes()
            counts.append(len(template.points))
        self.heads, self._points = np.frombuffer(heads, HEAD), np.frombuffer(points, POINT)
        self.counts = np.array(counts, np.intp)
        self._starts = self.counts.cumsum() - self.counts + 1
        self.fingers = np.arange(len(counts)) if fingers is None else np.array(fingers, np.intp)

    def __len__(self) -> int:
        return len(self.counts)

    def tray(self, rows: Rows, least: int) -> Tray:
        counts = self.counts[rows, None]
        slots = np.arange(max(least, counts.max()))
        points = self._points.take((self._starts[rows, None] + slots) * (slots < counts))
        parts = (points[name].copy() for name in ("place", "way", "quality"))
        return Tray(rows, *parts, points["descriptor"].astype(np.float32))
