"""The verdict of a method that is rules alone."""

from dataclasses import replace

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.rules import Refusal, Rule
from fingerclass_gui.domain.settings import AnyMethod, Method, Thresholds
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine import doubts, flow_doubts
from fingerclass_gui.engine.flow_rules import flow_tree
from fingerclass_gui.engine.published import rule_tree
from fingerclass_gui.engine.scene import Scene
from fingerclass_gui.engine.secondary import secondary_for
from fingerclass_gui.engine.walk import walk


def tree_for(method: Method, thresholds: Thresholds) -> Rule:
    return rule_tree(thresholds) if method is Method.PUBLISHED else flow_tree()


def by_rules(scene: Scene, method: Method, thresholds: Thresholds) -> Verdict:
    leaf, trace = walk(tree_for(method, thresholds), scene)
    if isinstance(leaf, Pattern):
        leaf = secondary_for(leaf, scene, thresholds)
    if not isinstance(leaf, Secondary):
        return without_class(scene, method, thresholds, leaf, trace)
    critic = doubts if method is Method.PUBLISHED else flow_doubts
    found = critic.find_doubts(scene, leaf, trace)
    confidence = min((doubt.share_right for doubt in found), default=critic.UNDOUBTED)
    return replace(
        without_class(scene, method, thresholds, None, trace),
        secondary=leaf,
        reference=next((doubt.reference for doubt in found if doubt.reference), None),
        # The shares behind it were measured on detected points, and say nothing of a person's.
        confidence=None if scene.edited else confidence,
        doubts=tuple(doubt.sentence for doubt in found),
    )


def without_class(
    scene: Scene,
    method: AnyMethod,
    thresholds: Thresholds,
    refusal: Refusal | None,
    trace: tuple[Step, ...],
) -> Verdict:
    """A verdict that holds the scene and the steps so far."""
    return Verdict(
        method=method,
        thresholds=thresholds,
        secondary=None,
        reason=refusal.reason if refusal else None,
        reference=None,
        confidence=None,
        doubts=(),
        cores=scene.cores,
        deltas=scene.deltas,
        tfcp=scene.tfcp,
        pedestrian=scene.pedestrian,
        trace=trace,
    )
