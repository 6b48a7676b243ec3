"""From an analysis to a verdict, by any method."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.rules import Rule
from fingerclass_gui.domain.settings import Method, Settings
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.checks import check_tree
from fingerclass_gui.engine.combining import by_both, by_model
from fingerclass_gui.engine.fbi.details import agreeing_with_count, details_of
from fingerclass_gui.engine.ruling import by_rules, tree_for
from fingerclass_gui.engine.scene import Scene, stage
from fingerclass_gui.engine.weakness import with_weaknesses


def decide(
    analysis: Analysis,
    settings: Settings | None = None,
    *,
    marks: Iterable[Mark] | None = None,
    turn: float = 0.0,
    crossings: Iterable[Point] | None = None,
    line: Sequence[Point] = (),
) -> Verdict:
    """Classify an analysed print.

    `marks`, given on the unturned image, replace the detected ones. `turn` turns the print
    anticlockwise, in degrees; the verdict's coordinates are those of the turned image.
    `crossings`, also on the unturned image, replace those of a loop's ridge count, and `line`
    then has the two ends that they lie between, the delta's first.
    """
    settings = settings or Settings()
    scene = stage(analysis, analysis.marks if marks is None else marks, turn)
    verdict = _by_method(scene, settings)
    verdict = replace(verdict, details=details_of(verdict, scene, crossings, line))
    if (scene.edited or crossings is not None) and settings.method is not Method.PUBLISHED:
        verdict = agreeing_with_count(verdict, scene)
    return with_weaknesses(verdict, scene)


def _by_method(scene: Scene, settings: Settings) -> Verdict:
    match settings.method:
        case Method.AUTO:
            return by_both(scene, settings.thresholds)
        case Method.PUBLISHED | Method.FLOW as method:
            return by_rules(scene, method, settings.thresholds)
        case method:
            return by_model(scene, method, settings.thresholds)


def tree_of(verdict: Verdict) -> Rule:
    """The rules that the first steps of a verdict's trace walked."""
    match verdict.method:
        case Method.AUTO | Method.PUBLISHED | Method.FLOW as method:
            return tree_for(method, verdict.thresholds)
    return check_tree(has_points=bool(verdict.cores or verdict.deltas))
