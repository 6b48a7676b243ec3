"""Many templates in a few arrays, so that one operation covers them all."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search import chart
from fingerclass_gui.search.minutiae import Places
from fingerclass_gui.search.template import HEAD, POINT, Template

Rows = NDArray[np.intp]

TRAY = 4000  # minutiae worked on at once: enough to hide Python's cost, and still in the cache
LEAST_SLOTS = 16  # in a row, so that a sparse print still has as many first pairs to try


class Tray(NamedTuple):
    """The minutiae of some `rows`, as [row, minutia], padded with ones that are all zero.

    `charts` are those of the whole shelf.
    """

    rows: Rows
    places: Places
    ways: Places
    quality: Real
    descriptors: Real
    charts: chart.Chart


class Shelf:
    """`fingers` are equal for impressions of one finger. It never changes: threads can share it."""

    def __init__(self, templates: Iterable[Template], fingers: Sequence[int] | None = None) -> None:
        # A bytearray grows in place, so the shelf is never in memory twice.
        heads, charts, points = bytearray(), bytearray(), bytearray(POINT.itemsize)
        counts, split = [], HEAD.itemsize - HEAD["chart"].itemsize
        for template in templates:
            head = template.head.tobytes()
            heads += head[:split]
            charts += head[split:]
            points += template.points.tobytes()
            counts.append(len(template.points))
        self.heads = np.frombuffer(heads, np.dtype(HEAD.descr[:-1]))
        self.charts = np.frombuffer(charts, np.int8).reshape(-1, *chart.SHAPE)
        self.counts = np.array(counts, np.intp)
        self.fingers = np.arange(len(counts)) if fingers is None else np.array(fingers, np.intp)
        self._points = np.frombuffer(points, POINT)
        self._starts = self.counts.cumsum() - self.counts + 1

    def __len__(self) -> int:
        return len(self.counts)

    def trays(self, rows: Rows) -> Iterator[tuple[Rows, Tray]]:
        """All these rows, a few of like size at a time, each time with their places in `rows`."""
        left = np.argsort(-self.counts[rows].astype(np.int16), kind="stable")
        while len(left):
            slots = max(LEAST_SLOTS, self.counts[rows[left[0]]])
            some, left = left[: TRAY // slots], left[TRAY // slots :]
            yield some, self._tray(rows[some], np.arange(slots))

    def _tray(self, rows: Rows, slots: Rows) -> Tray:
        used = slots < self.counts[rows, None]
        points = self._points.take((self._starts[rows, None] + slots) * used)
        places, ways, quality = (points[name].copy() for name in ("place", "way", "quality"))
        descriptors = points["descriptor"].astype(np.float32)
        return Tray(rows, places, ways, quality, descriptors, self.charts)


def along(values: NDArray[Any], index: Rows) -> NDArray[Any]:
    """numpy's `take_along_axis` for the last axis, as one flat look-up."""
    starts = np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
    return np.asarray(values.take(index + starts))
