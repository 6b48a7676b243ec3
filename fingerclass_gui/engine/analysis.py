"""Everything that is measured on a print's image, before any rule is applied."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.engine.bays import without_bays
from fingerclass_gui.engine.enhancement import enhance
from fingerclass_gui.engine.grid import Flow, Grid, Real, grid_over, working_image
from fingerclass_gui.engine.morphology import depth
from fingerclass_gui.engine.orientation import degrees, local_flow
from fingerclass_gui.engine.poincare import Singularity
from fingerclass_gui.engine.point_fit import describe
from fingerclass_gui.engine.search import search
from fingerclass_gui.engine.segmentation import Foreground, segment
from fingerclass_gui.engine.summit import Summit, find_summit
from fingerclass_gui.engine.tent import Tent, find_tent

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
    flow: Flow
    field: Flow
    poincare: NDArray[np.int8]
    marks: tuple[Mark, ...]
    tfcp: Point | None

    @cached_property
    def orientation(self) -> Real:
        """The smoothed ridge orientation of each cell, in [0°, 180°)."""
        return degrees(self.field)

    @cached_property
    def outline(self) -> tuple[Point, ...]:
        return tuple(self.grid.point(place) for place in self.foreground.outline)

    @cached_property
    def summit(self) -> Summit:
        return find_summit(self.field, depth(without_bays(self.foreground.mask)), self.grid)

    @cached_property
    def tent(self) -> Tent:
        return find_tent(self.field, self.foreground.depth, self.grid)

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
        return describe(self.flow, this, rest)


def analyse(print_: Print) -> Analysis:
    """Run every image stage on a print."""
    grid = grid_over(print_)
    enhanced = enhance(working_image(print_, grid))
    flow = local_flow(enhanced.ridges)
    coherence = np.abs(flow)
    foreground = segment(enhanced, flow)
    field, index, marks = search(enhanced, flow, foreground, grid)
    flow = flow * (enhanced.purity * foreground.mask)
    tfcp = _centre(foreground, grid)
    return Analysis(
        print_, grid, enhanced.ridges, foreground, coherence, flow, field, index, marks, tfcp
    )


def _centre(foreground: Foreground, grid: Grid) -> Point | None:
    moments = cv2.moments(foreground.mask, binaryImage=True)
    if not moments["m00"]:
        return None
    return grid.point(complex(moments["m10"], moments["m01"]) / moments["m00"])
