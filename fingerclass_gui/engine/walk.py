"""Walking a rule tree, and recording each step on the way."""

from dataclasses import replace

from fingerclass_gui.domain.points import Kind
from fingerclass_gui.domain.rules import Leaf, Node, Rule
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.engine.flow_measures import FLOW_MEASURES
from fingerclass_gui.engine.measures import MEASURES, Measurement
from fingerclass_gui.engine.scene import Scene

MARKED = "waived: a point was marked by hand"
DELETED = "waived: a point was deleted by hand"
WAIVERS = (MARKED, DELETED)

_MEASURES = MEASURES | FLOW_MEASURES


def walk(root: Rule, scene: Scene) -> tuple[Leaf | None, tuple[Step, ...]]:
    """The leaf that a scene reaches, and the steps to it."""
    steps = []
    node: Node = root
    while isinstance(node, Rule):
        step = apply(node, _MEASURES[node.name](scene))
        if (waiver := _waiver(node, scene)) and step.branch != waiver[0]:
            threshold = node.branches[waiver[0]].threshold
            step = replace(step, branch=waiver[0], outcome=waiver[1], threshold=threshold)
        steps.append(step)
        node = node.branches[step.branch].then
    return node, tuple(steps)


def apply(rule: Rule, measurement: Measurement) -> Step:
    """The step that a rule takes on a measurement."""
    value, geometry = measurement
    index, branch = next(pair for pair in enumerate(rule.branches) if pair[1].holds(value))
    margin = min(abs(value - other.threshold) for other in rule.branches)
    return Step(
        rule=rule.name,
        algorithm=rule.algorithm,
        question=rule.question,
        value=value,
        unit=rule.unit,
        threshold=branch.threshold,
        margin=None if isinstance(value, int) else round(margin, 9),
        outcome=rule.condition(branch),
        branch=index,
        geometry=geometry,
    )


def _waiver(rule: Rule, scene: Scene) -> tuple[int, str] | None:
    """The branch that a person's edit has already chosen, if it has, and why."""
    match rule.name:
        # Whoever marks a point has seen one print with ridges, whatever the machine made of it.
        case "ridges" | "prints" if scene.marked_by_hand and scene.tfcp:
            return 0, MARKED
        # These two infer a point from the ridges, and must not bring back one that was deleted.
        case "kink" if scene.analysis.marks:
            return 0, DELETED
        case "curl" if scene.lacks(Kind.CORE):
            return 0, DELETED
    return None
