"""Many templates in a few arrays, so that one operation covers them all."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.ridges.grid import Complex, Indices, Real
from fingerclass_gui.matching.template import (
    HEAD_DTYPE,
    MAP_SHAPE,
    MINUTIA_DTYPE,
    OrientationMap,
    Template,
)

BATCH_MINUTIAE = (
    4000  # minutiae worked on at once: enough to hide Python's cost, and still in the cache
)
MIN_SLOTS = 16  # in a row, so that a sparse print still has as many first pairs to try


class TemplateBatch(NamedTuple):
    """The minutiae of some `rows`, as [row, minutia], padded with ones that are all zero.

    `charts` are those of the whole shelf.
    """

    rows: Indices
    places: Complex
    ways: Complex
    quality: Real
    descriptors: Real
    charts: OrientationMap


class TemplateArray:
    """`fingers` are equal for impressions of one finger. It never changes: threads can share it."""

    def __init__(self, templates: Iterable[Template], fingers: Sequence[int] | None = None) -> None:
        # A bytearray grows in place, so the shelf is never in memory twice.
        heads, charts, points = bytearray(), bytearray(), bytearray(MINUTIA_DTYPE.itemsize)
        counts, split = [], HEAD_DTYPE.itemsize - HEAD_DTYPE["chart"].itemsize
        for template in templates:
            head = template.head.tobytes()
            heads += head[:split]
            charts += head[split:]
            points += template.points.tobytes()
            counts.append(len(template.points))
        self.heads = np.frombuffer(heads, np.dtype(HEAD_DTYPE.descr[:-1]))
        self.charts = np.frombuffer(charts, np.int8).reshape(-1, *MAP_SHAPE)
        self.counts = np.array(counts, np.intp)
        self.fingers = np.arange(len(counts)) if fingers is None else np.array(fingers, np.intp)
        self._points = np.frombuffer(points, MINUTIA_DTYPE)
        self._starts = self.counts.cumsum() - self.counts + 1

    def __len__(self) -> int:
        return len(self.counts)

    def trays(self, rows: Indices) -> Iterator[tuple[Indices, TemplateBatch]]:
        """All these rows, a few of like size at a time, each time with their places in `rows`."""
        left = np.argsort(-self.counts[rows].astype(np.int16), kind="stable")
        while len(left):
            slots = max(MIN_SLOTS, self.counts[rows[left[0]]])
            some, left = left[: BATCH_MINUTIAE // slots], left[BATCH_MINUTIAE // slots :]
            yield some, self._tray(rows[some], np.arange(slots))

    def _tray(self, rows: Indices, slots: Indices) -> TemplateBatch:
        used = slots < self.counts[rows, None]
        points = self._points.take((self._starts[rows, None] + slots) * used)
        places, ways, quality = (points[name].copy() for name in ("place", "way", "quality"))
        descriptors = points["descriptor"].astype(np.float32)
        return TemplateBatch(rows, places, ways, quality, descriptors, self.charts)


def take_along_last(values: NDArray[Any], index: Indices) -> NDArray[Any]:
    """numpy's `take_along_axis` for the last axis, as one flat look-up."""
    starts = np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
    return np.asarray(values.take(index + starts))
