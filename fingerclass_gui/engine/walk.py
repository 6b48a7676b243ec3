"""Walking a rule tree, and recording each step on the way."""

from fingerclass_gui.domain.points import Kind
from fingerclass_gui.domain.rules import Leaf, Node, Rule
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.engine.flow_measures import FLOW_MEASURES
from fingerclass_gui.engine.measures import MEASURES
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
        value, geometry = _MEASURES[node.name](scene)
        branch = next(branch for branch in node.branches if branch.holds(value))
        outcome = node.condition(branch)
        if (waiver := _waiver(node, scene)) and branch is not node.branches[waiver[0]]:
            branch, outcome = node.branches[waiver[0]], waiver[1]
        margin = min(abs(value - other.threshold) for other in node.branches)
        steps.append(
            Step(
                rule=node.name,
                algorithm=node.algorithm,
                question=node.question,
                value=value,
                unit=node.unit,
                threshold=branch.threshold,
                margin=None if isinstance(value, int) else round(margin, 9),
                outcome=outcome,
                branch=node.branches.index(branch),
                geometry=geometry,
            )
        )
        node = branch.then
    return node, tuple(steps)


def _waiver(rule: Rule, scene: Scene) -> tuple[int, str] | None:
    """The branch that a person's edit has already chosen, if it has, and why."""
    detected = [mark.kind for mark in scene.analysis.marks]
    core_deleted = detected.count(Kind.CORE) > len(scene.cores)
    match rule.name:
        # Whoever marks a point has seen one print with ridges, whatever the machine made of it.
        case "ridges" | "prints" if scene.marked_by_hand and scene.tfcp:
            return 0, MARKED
        # These two infer a point from the ridges, and must not bring back one that was deleted.
        case "kink" if detected:
            return 0, DELETED
        case "curl" if core_deleted:
            return 0, DELETED
        # The ridges say nothing of a loop that they do not show.
        case "moved" if core_deleted:
            return 1, DELETED
        case "moved" if set(detected) != set(Kind):
            return 1, MARKED
    return None
