"""From points to a verdict, by the rules of a method."""

from collections.abc import Iterable

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.domain.rules import Refusal, Rule
from fingerclass_gui.domain.settings import Method, Settings, Thresholds
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine import doubts, flow_doubts
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.flow_rules import flow_tree
from fingerclass_gui.engine.published import rule_tree
from fingerclass_gui.engine.scene import stage
from fingerclass_gui.engine.secondary import secondary_for
from fingerclass_gui.engine.walk import walk


def tree_for(method: Method, thresholds: Thresholds) -> Rule:
    """The rules that a method walks."""
    return flow_tree() if method == Method.FLOW else rule_tree(thresholds)


def decide(
    analysis: Analysis,
    settings: Settings | None = None,
    *,
    marks: Iterable[Mark] | None = None,
    turn: float = 0.0,
) -> Verdict:
    """Classify an analysed print.

    `marks`, given on the unturned image, replace the detected ones. `turn` turns the print
    anticlockwise, in degrees; the verdict's coordinates are those of the turned image.
    """
    settings = settings or Settings()
    method = Method(settings.method)
    scene = stage(analysis, analysis.marks if marks is None else marks, turn)
    leaf, trace = walk(tree_for(method, settings.thresholds), scene)
    if isinstance(leaf, Pattern):
        leaf = secondary_for(leaf, scene, settings.thresholds)
    secondary = leaf if isinstance(leaf, Secondary) else None
    critic = flow_doubts if method is Method.FLOW else doubts
    found = critic.find_doubts(scene, secondary, trace) if secondary else []
    confidence = min((doubt.share_right for doubt in found), default=critic.UNDOUBTED)
    return Verdict(
        method=method,
        thresholds=settings.thresholds,
        secondary=secondary,
        reason=leaf.reason if isinstance(leaf, Refusal) else None,
        reference=next((doubt.reference for doubt in found if doubt.reference), None),
        # The shares behind it were measured on detected points, and say nothing of a person's.
        confidence=confidence if secondary and marks is None else None,
        doubts=tuple(doubt.sentence for doubt in found),
        cores=scene.cores,
        deltas=scene.deltas,
        tfcp=scene.tfcp,
        pedestrian=scene.pedestrian,
        trace=trace,
    )
