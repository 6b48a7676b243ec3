"""A print's way from pixels to verdict: `analyse` measures it, and `decide` classifies it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Method, Settings
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.fbi.details import agreeing_with_count, details_of
from fingerclass_gui.engine.methods import RULE_METHODS, by_method
from fingerclass_gui.engine.points.detection import detect_points
from fingerclass_gui.engine.ridges.drawn import drawn_cells
from fingerclass_gui.engine.ridges.enhancement import enhance
from fingerclass_gui.engine.ridges.field import find_ridges
from fingerclass_gui.engine.ridges.grid import grid_over, working_image
from fingerclass_gui.engine.rules.landmarks import landmarks_of
from fingerclass_gui.engine.rules.quality import with_quality_doubts
from fingerclass_gui.engine.upright import (
    is_way_up_sure,
    machine_turn,
    pose_of,
    turn_to_apply,
    with_turn,
)


def classify(print_: Print, settings: Settings | None = None) -> Verdict:
    """The verdict on a print: `analyse`, and then `decide`."""
    if settings and settings.ppi:
        print_ = replace(print_, ppi=settings.ppi)
    return decide(analyse(print_), settings)


def analyse(print_: Print) -> Analysis:
    """The result of every image stage. Raises UnreadableError for an image past a page's size."""
    grid = grid_over(print_)
    enhanced = enhance(working := working_image(print_, grid))
    drawn = None if print_.area is None else drawn_cells(print_.area, grid)
    ridges = find_ridges(working, enhanced, drawn)
    field, index, marks = detect_points(enhanced.ridges, ridges.flow, ridges.foreground, grid)
    return Analysis(print_, grid, enhanced.ridges, ridges, field, index, marks)


def decide(
    analysis: Analysis,
    settings: Settings | None = None,
    *,
    marks: Iterable[Mark] | None = None,
    turn: float | None = None,
    crossings: Iterable[Point] | None = None,
    line: Sequence[Point] = (),
) -> Verdict:
    """The verdict on an analysed print: its class, then the FBI's details, then its quality.

    A print that lies past the usual tilt is judged upright, but the verdict's coordinates stay
    those of its image. An examiner's `turn`, in degrees anticlockwise, wins even if it is 0, and
    the coordinates are then those of the turned image.

    `marks`, given on the unturned image, replace the detected ones.
    `crossings`, also on the unturned image, replace those of a loop's ridge count, and `line`
    then has the two ends that they lie between, the delta's first.
    """
    settings = settings or Settings()
    marks = analysis.marks if marks is None else tuple(marks)
    applied = machine_turn(analysis) if turn is None else turn
    landmarks = landmarks_of(analysis, marks, applied, turned_by_hand=turn is not None)
    verdict = by_method(landmarks, settings)
    if turn is None and settings.method in RULE_METHODS:
        verdict = _with_other_ways_up(verdict, analysis, marks, settings)
    verdict = replace(verdict, details=details_of(verdict, landmarks, crossings, line))
    if (landmarks.edited or crossings is not None) and settings.method is not Method.PUBLISHED:
        verdict = agreeing_with_count(verdict, landmarks)
    verdict = with_turn(with_quality_doubts(verdict, analysis), landmarks)
    return verdict.displayed_at(turn or 0.0)


def _with_other_ways_up(
    verdict: Verdict, analysis: Analysis, marks: Sequence[Mark], settings: Settings
) -> Verdict:
    """The rules' verdict, doubted if the way up is unsure and another gives another pattern."""
    pose = pose_of(analysis)
    if not (pose and verdict.pattern) or is_way_up_sure(analysis):
        return verdict
    for turn, _ in pose.ways_up[1:]:
        other = by_method(landmarks_of(analysis, marks, turn_to_apply(turn)), settings).pattern
        if other and other is not verdict.pattern:
            doubt = f"Which way is up is unsure. Turned another way, it is a {other.words.lower()}."
            return replace(
                verdict,
                doubts=(*verdict.doubts, doubt),
                reference=verdict.reference or other,
                confidence=verdict.confidence and round(verdict.confidence * pose.confidence, 6),
            )
    return verdict
