"""Many templates in a few arrays, so that one operation covers them all."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.ridges.grid import Complex, FlowField, Indices, Real
from fingerclass_gui.matching import scale, template
from fingerclass_gui.matching.template import Template

BATCH_MINUTIAE = 4000  # worked on at once: enough to hide Python's cost, and still in the cache
MIN_SLOTS = 16  # in a row, so that a sparse print still has as many seeds to try


class TemplateBatch(NamedTuple):
    """The minutiae of some `rows`, as [row, minutia], padded with ones that are all zero.

    `maps` are the orientation maps of all rows of the array. Each row has been enlarged by its
    `zoom`, as [row, 1], to bring it to a probe's scale.
    """

    rows: Indices
    positions: Complex
    directions: Complex
    quality: Real
    descriptors: Real
    maps: template.OrientationMap
    zoom: Real

    def ridges_at(self, positions: Complex) -> tuple[FlowField, Real]:
        """Each row's flow and period at its own row of positions."""
        flow, period = template.read_map(self.maps, positions * (1 / self.zoom), self.rows)
        return flow, period * self.zoom**scale.PERIOD_RESPONSE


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

    def guessed(self, probe: Template, rows: Indices | slice = np.s_[:]) -> NDArray[np.bool_]:
        """For each row, whether its resolution or the probe's is a guess."""
        return np.asarray(self.heads["guessed"][rows] | probe.head["guessed"], bool)

    def zooms(self, probe: Template, rows: Indices) -> Real:
        """What brings each of these rows to a probe's scale.

        Where either's resolution is a guess, it makes their ridges equally wide. Otherwise it is 1.
        """
        ratios = scale.size_ratio(probe.head["period"], self.heads["period"][rows])
        return np.where(self.guessed(probe, rows), ratios, np.float32(1))

    def batches(self, rows: Indices, probe: Template) -> Iterator[tuple[Indices, TemplateBatch]]:
        """These rows at a probe's scale, a few of like size at a time, with their indices."""
        zooms = self.zooms(probe, rows)
        left = np.argsort(-self.counts[rows].astype(np.int16), kind="stable")
        while len(left):
            slots = max(MIN_SLOTS, self.counts[rows[left[0]]])
            some, left = left[: BATCH_MINUTIAE // slots], left[BATCH_MINUTIAE // slots :]
            yield some, self._batch(rows[some], np.arange(slots), zooms[some, None])

    def _batch(self, rows: Indices, slots: Indices, zoom: Real) -> TemplateBatch:
        used = slots < self.counts[rows, None]
        points = self._points.take((self._starts[rows, None] + slots) * used)
        columns = (points[name].copy() for name in ("position", "direction", "quality"))
        positions, directions, quality = columns
        descriptors = points["descriptor"].astype(np.float32)
        return TemplateBatch(
            rows, positions * zoom, directions, quality, descriptors, self.maps, zoom
        )
