"""From points to a verdict: walk the rule tree, and record each step on the way."""

from collections.abc import Iterable

from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.domain.rules import Refusal, Rule
from fingerclass_gui.domain.settings import Method, Settings
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.doubts import confidence, find_doubts
from fingerclass_gui.engine.measures import MEASURES
from fingerclass_gui.engine.published import rule_tree
from fingerclass_gui.engine.scene import Scene, stage

# A person who marks a point has seen one print with ridges, whatever the machine made of it.
ANSWERED_BY_MARKING = ("ridges", "prints")
WAIVED = "waived: a point was marked by hand"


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
    scene = stage(analysis, analysis.marks if marks is None else marks, turn)
    leaf, trace = _walk(rule_tree(settings.thresholds), scene)
    secondary = leaf if isinstance(leaf, Secondary) else None
    doubts = find_doubts(scene, secondary, trace) if secondary else []
    return Verdict(
        method=Method(settings.method),
        thresholds=settings.thresholds,
        secondary=secondary,
        reason=leaf.reason if isinstance(leaf, Refusal) else None,
        reference=next((doubt.reference for doubt in doubts if doubt.reference), None),
        # The shares behind it were measured on detected points, and say nothing of a person's.
        confidence=confidence(doubts) if secondary and marks is None else None,
        doubts=tuple(doubt.sentence for doubt in doubts),
        cores=scene.cores,
        deltas=scene.deltas,
        tfcp=scene.tfcp,
        pedestrian=scene.pedestrian,
        trace=trace,
    )


def _walk(root: Rule, scene: Scene) -> tuple[Secondary | Refusal, tuple[Step, ...]]:
    steps = []
    node: Rule | Secondary | Refusal = root
    while isinstance(node, Rule):
        value, geometry = MEASURES[node.name](scene)
        branch = next(branch for branch in node.branches if branch.holds(value))
        outcome = node.condition(branch)
        vouched = scene.marked_by_hand and scene.tfcp and node.name in ANSWERED_BY_MARKING
        if vouched and isinstance(branch.then, Refusal):
            branch, outcome = node.branches[0], WAIVED
        margin = None if isinstance(value, int) else round(abs(value - branch.threshold), 9)
        steps.append(
            Step(
                rule=node.name,
                algorithm=node.algorithm,
                question=node.question,
                value=value,
                unit=node.unit,
                threshold=branch.threshold,
                margin=margin,
                outcome=outcome,
                branch=node.branches.index(branch),
                geometry=geometry,
            )
        )
        node = branch.then
    return node, tuple(steps)
