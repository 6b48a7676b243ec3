"""Everything that is measured on a print's image, before any rule is applied."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.engine.points.curvature import (
    SharpestBend,
    SharpestKink,
    find_sharpest_bend,
    find_sharpest_kink,
)
from fingerclass_gui.engine.points.poincare import Singularity, strength_and_directions
from fingerclass_gui.engine.ridges.grid import FlowField, Grid, Real
from fingerclass_gui.engine.ridges.masks import convex_hull, depth
from fingerclass_gui.engine.ridges.orientation import orientation_degrees
from fingerclass_gui.engine.ridges.segmentation import Foreground

# glibc hands each freed image back to the system, and faults it in again, until it has seen a
# larger block freed. Showing it one here takes a third off the time of every analysis.
np.empty(16 << 20, np.uint8)


@dataclass(frozen=True, eq=False)
class Analysis:
    """The result of each stage. Every array covers the whole print, at its own resolution.

    `enhanced` is at 500 ppi. `poincare` lies between the cells of `grid`, in half turns; the other
    arrays lie on them. `tfcp`, the centre of the foreground, is None if there is none. `flow` is
    zero off the foreground; `field` also covers its bays if the core was found in one.
    """

    print: Print
    grid: Grid
    enhanced: Real
    foreground: Foreground
    coherence: Real
    flow: FlowField
    field: FlowField
    poincare: NDArray[np.int8]
    marks: tuple[Mark, ...]
    tfcp: Point | None

    @cached_property
    def orientation(self) -> Real:
        """The smoothed ridge orientation of each cell, in [0°, 180°)."""
        return orientation_degrees(self.field)

    @cached_property
    def outline(self) -> tuple[Point, ...]:
        return tuple(self.grid.point(place) for place in self.foreground.outline)

    @cached_property
    def summit(self) -> SharpestBend:
        return find_sharpest_bend(self.field, depth(convex_hull(self.foreground.mask)), self.grid)

    @cached_property
    def tent(self) -> SharpestKink:
        return find_sharpest_kink(self.field, self.foreground.depth, self.grid)

    def mark_at(self, kind: Kind, point: Point, others: Iterable[Mark] = ()) -> Mark:
        """A mark placed by a person, with the directions that the ridges show there."""
        _, directions = self.fit_of(Mark(kind, point.x, point.y), others)
        return Mark(kind, point.x, point.y, directions)

    def fit_of(self, mark: Mark, others: Iterable[Mark]) -> tuple[float, tuple[float, ...]]:
        """The strength, from 0 to 1, and directions that the ridges give a mark among others."""
        this, *rest = (
            Singularity(1 if one.kind is Kind.CORE else -1, self.grid.place(one.point))
            for one in (mark, *others)
        )
        return strength_and_directions(self.flow, this, rest)
