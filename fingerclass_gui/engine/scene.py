"""A print as the rules see it: its points and landmarks, in the frame in which it is displayed."""

from collections.abc import Iterable
from dataclasses import dataclass

from fingerclass_gui.domain.frame import Frame
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.engine.analysis import Analysis


@dataclass(frozen=True)
class Scene:
    """`analysis` keeps the image's own frame; everything else here is as displayed."""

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
    def marked_by_hand(self) -> bool:
        return any(mark.strength is None for mark in self.marks)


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
