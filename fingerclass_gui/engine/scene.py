"""A print as the rules see it: its points and landmarks, in the frame in which it is displayed."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from fingerclass_gui.domain.frame import Frame
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.axis import Axis, trace_axis

DOWN = 270.0  # degrees: how a core is taken to open if the ridges do not show it


@dataclass(frozen=True)
class Scene:
    """`analysis` keeps the image's own frame; marks and landmarks are as displayed."""

    analysis: Analysis
    frame: Frame
    cores: tuple[Mark, ...]
    deltas: tuple[Mark, ...]
    tfcp: Point | None
    pedestrian: Point | None

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.cores + self.deltas

    @property
    def edited(self) -> bool:
        """Whether the points are other than those that were detected."""
        return set(self.marks) != set(map(self.frame.displayed_mark, self.analysis.marks))

    @property
    def marked_by_hand(self) -> bool:
        return any(mark.strength is None for mark in self.marks)

    @property
    def down(self) -> complex:
        """The heading on the analysis's grid that is displayed as straight down."""
        return cmath.rect(1, math.radians(90 + self.frame.turn))

    @cached_property
    def axis(self) -> Axis:
        """The axis of the first core, on the analysis's grid."""
        core, analysis = self.cores[0], self.analysis
        direction = (core.directions[0] if core.directions else DOWN) - self.frame.turn
        return trace_axis(analysis.field, analysis.foreground.depth, self.place(core), direction)

    def place(self, mark: Mark) -> complex:
        """Where a displayed mark is on the analysis's grid."""
        return self.analysis.grid.place(self.frame.on_image(mark.point))

    def shown(self, places: Iterable[complex]) -> tuple[Point, ...]:
        """Where places on the analysis's grid are displayed."""
        return tuple(self.frame.displayed(self.analysis.grid.point(place)) for place in places)


def stage(analysis: Analysis, marks: Iterable[Mark], turn: float) -> Scene:
    """The scene of marks given on the image, once it is turned anticlockwise by `turn` degrees."""
    frame = Frame(analysis.print.width, analysis.print.height, turn)
    shown = [frame.displayed_mark(mark) for mark in marks]
    tfcp = frame.displayed(analysis.tfcp) if analysis.tfcp else None
    return Scene(
        analysis,
        frame,
        cores=tuple(mark for mark in shown if mark.kind is Kind.CORE),
        deltas=tuple(mark for mark in shown if mark.kind is Kind.DELTA),
        tfcp=tfcp,
        pedestrian=Point(tfcp.x, frame.height) if tfcp else None,
    )
