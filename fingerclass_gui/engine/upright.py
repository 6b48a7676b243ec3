"""Which way up a print is judged, and the step of the trace that says so."""

from dataclasses import replace

from fingerclass_gui.domain.points import Point, turn_words
from fingerclass_gui.domain.rules import TURN_STEP, ShapeKind, Step, TraceShape
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.rules.landmarks import Landmarks

QUESTION = "Which way is up?"
ARROW_SPAN = 0.55, 0.9  # of the way from the centre of the ridge area to its top


def with_turn(verdict: Verdict, landmarks: Landmarks) -> Verdict:
    """The verdict with its print's turn, and a first step if that was turned."""
    frame = landmarks.frame
    verdict = replace(verdict, turn=frame.turn, frame=frame)
    if not frame.turn:
        return verdict
    outcome = turn_words(frame.turn, by_hand=landmarks.turned_by_hand).capitalize()
    step = Step(TURN_STEP, None, QUESTION, frame.turn, "°", 0, None, outcome, 1, _arrow(landmarks))
    return replace(verdict, trace=(step, *verdict.trace))


def _arrow(landmarks: Landmarks) -> tuple[TraceShape, ...]:
    """An arrow towards the fingertip, above the pattern."""
    if not (centre := landmarks.tfcp):
        return ()
    top = min(landmarks.frame.displayed(point).y for point in landmarks.analysis.outline)
    ends = tuple(Point(centre.x, centre.y + share * (top - centre.y)) for share in ARROW_SPAN)
    return (TraceShape(ShapeKind.PATH, ends, "up"),)
