"""Many templates in a few arrays, so that one operation covers them all."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fingerclass_gui.engine.ridges.grid import Complex, Indices, Real
from fingerclass_gui.matching import template
from fingerclass_gui.matching.template import Template

BATCH_MINUTIAE = 4000  # worked on at once: enough to hide Python's cost, and still in the cache
MIN_SLOTS = 16  # in a row, so that a sparse print still has as many seeds to try


class TemplateBatch(NamedTuple):
    """The minutiae of some `rows`, as [row, minutia], padded with ones that are all zero.

    `maps` are the orientation maps of all rows of the array.
    """

    rows: Indices
    positions: Complex
    directions: Complex
    quality: Real
    descriptors: Real
    maps: template.OrientationMap


class TemplateArray:
    """Templates by row, which threads can share. `fingers` are equal for one finger's."""

    def __init__(self, templates: Iterable[Template], fingers: Sequence[int] | None = None) -> None:
        # A bytearray grows in place, so the templates are never in memory twice.
        heads, maps, points = bytearray(), bytearray(), bytearray(template.MINUTIA_DTYPE.itemsize)
        without_map, counts = np.dtype(template.HEAD_DTYPE.descr[:-1]), []
        for one in templates:
            head = one.head.tobytes()
            heads += head[: without_map.itemsize]
            maps += head[without_map.itemsize :]
            points += one.points.tobytes()
            counts.append(len(one.points))
        self.heads = np.frombuffer(heads, without_map)
        self.maps = np.frombuffer(maps, np.int8).reshape(-1, *template.MAP_SHAPE)
        self.counts = np.array(counts, np.intp)
        self.fingers = np.arange(len(counts)) if fingers is None else np.array(fingers, np.intp)
        self._points = np.frombuffer(points, template.MINUTIA_DTYPE)
        self._starts = self.counts.cumsum() - self.counts + 1

    def __len__(self) -> int:
        return len(self.counts)

    def batches(self, rows: Indices) -> Iterator[tuple[Indices, TemplateBatch]]:
        """These rows, a few of like size at a time, each time with their indices in `rows`."""
        left = np.argsort(-self.counts[rows].astype(np.int16), kind="stable")
        while len(left):
            slots = max(MIN_SLOTS, self.counts[rows[left[0]]])
            some, left = left[: BATCH_MINUTIAE // slots], left[BATCH_MINUTIAE // slots :]
            yield some, self._batch(rows[some], np.arange(slots))

    def _batch(self, rows: Indices, slots: Indices) -> TemplateBatch:
        used = slots < self.counts[rows, None]
        points = self._points.take((self._starts[rows, None] + slots) * used)
        columns = (points[name].copy() for name in ("position", "direction", "quality"))
        positions, directions, quality = columns
        descriptors = points["descriptor"].astype(np.float32)
        return TemplateBatch(rows, positions, directions, quality, descriptors, self.maps)
