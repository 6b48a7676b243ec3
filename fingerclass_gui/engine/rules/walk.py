"""REWRITE THIS DOCSTRING.

Walking a rule tree, and recording each step on the way.

The quantity that each rule asks for, with the geometry it was taken from.

The quantities that only the `flow` rules ask for. A signed one is positive to the right.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.rules import Branch, Leaf, Node, Rule, ShapeKind, Step, TraceShape
from fingerclass_gui.engine.points.flow_lines import ridges_crossed, turn_between
from fingerclass_gui.engine.ridges.grid import CELL_MM
from fingerclass_gui.engine.rules.landmarks import Landmarks

MARKED = "waived: a point was marked by hand"
DELETED = "waived: a point was deleted by hand"
WAIVERS = (MARKED, DELETED)

GUIDE_CELLS = 15.0  # the length of a line that only shows a direction


class Measurement(NamedTuple):
    """A value in its rule's unit. A count is an int."""

    value: float
    geometry: tuple[TraceShape, ...] = ()


def _bearing(scene: Landmarks) -> Measurement:
    """The angle at the core from straight down to the delta, either way round."""
    core, delta = scene.place(scene.cores[0]), scene.place(scene.deltas[0])
    angle, drawing = _turn(scene, core, scene.down, delta - core, "bearing")
    return Measurement(abs(angle), drawing)


def _course(scene: Landmarks) -> Measurement:
    """The heading, from straight down, that the axis would have if it swung as far again.

    The exit alone is the surer sign on an upright print, and the swing alone ignores any tilt.
    """
    axis = scene.axis
    exit_, at_end = _turn(scene, axis.stem[-1], scene.down, axis.ending, "exit")
    swing, at_core = _turn(scene, axis.stem[0], axis.opening, axis.ending, "swing")
    return Measurement(round(exit_ + swing, 1) + 0.0, (_axis(scene), *at_core, *at_end))


def _curl(scene: Landmarks) -> Measurement:
    return Measurement(round(scene.axis.curl, 1), (_axis(scene),))


def _kink(scene: Landmarks) -> Measurement:
    tent = scene.analysis.tent
    spot = TraceShape(
        ShapeKind.SPOTS, (scene.frame.displayed(tent.point),), f"kink {tent.kink:.0f}°/mm"
    )
    return Measurement(round(tent.kink, 2), (spot,))


def _side(scene: Landmarks) -> Measurement:
    delta = scene.place(scene.deltas[0])
    foot, on_the_right = scene.axis.beside(delta)
    gap = round(abs(delta - foot) * CELL_MM, 3)
    guide = TraceShape(ShapeKind.GUIDE, scene.shown((foot, delta)))
    return Measurement(gap if on_the_right else -gap, (_axis(scene), guide))


FLOW_MEASURES: dict[str, Callable[[Landmarks], Measurement]] = {
    "kink": _kink,
    "curl": _curl,
    "course": _course,
    "between": lambda scene: ridges_between(scene, scene.cores[0], scene.deltas[0]),
    "side": _side,
    "bearing": _bearing,
}


def _dx(scene: Landmarks) -> Measurement:
    core, delta = scene.cores[0].point, scene.deltas[0].point
    dx = dx_mm(scene, scene.cores[0], scene.deltas[0])
    corner = Point(core.x, delta.y)
    across = TraceShape(ShapeKind.LINE, (corner, delta), f"Δx {dx:.2f} mm")
    return Measurement(dx, (TraceShape(ShapeKind.GUIDE, (core, corner)), across))


def _ridge_area(scene: Landmarks) -> Measurement:
    outline = tuple(map(scene.frame.displayed, scene.analysis.outline))
    geometry = (TraceShape(ShapeKind.OUTLINE, outline),) if outline else ()
    return Measurement(round(scene.analysis.foreground.clear_mm2, 1), geometry)


def _shorter_side(scene: Landmarks) -> Measurement:
    print_ = scene.analysis.print
    right, bottom = print_.width - 1, print_.height - 1
    corners = (Point(x, y) for x, y in ((0, 0), (right, 0), (right, bottom), (0, bottom)))
    edge = TraceShape(ShapeKind.OUTLINE, tuple(map(scene.frame.displayed, corners)))
    return Measurement(round(min(print_.width, print_.height) * print_.mm_per_pixel, 2), (edge,))


def _slope(scene: Landmarks) -> Measurement:
    core, delta = scene.cores[0].point, scene.deltas[0].point
    # y runs down the screen, and the paper's slope rises to the right.
    slope = _exact((core.y - delta.y) / (delta.x - core.x))
    label = f"C-slope {slope:+.2f}".replace(" -", " −")
    return Measurement(slope, (TraceShape(ShapeKind.LINE, (core, delta), label),))


def _theta(scene: Landmarks) -> Measurement:
    core, foot = scene.cores[0].point, scene.pedestrian
    assert foot is not None  # a scene with no foreground is refused before this is asked
    theta = _exact(math.degrees(math.atan2(foot.y - core.y, core.x - foot.x))) % 180
    level = Point(foot.x + math.dist((core.x, core.y), (foot.x, foot.y)) / 3, foot.y)
    return Measurement(
        theta,
        (
            TraceShape(ShapeKind.LINE, (core, foot)),
            TraceShape(ShapeKind.GUIDE, (foot, level)),
            TraceShape(ShapeKind.ANGLE, (foot, level, core), f"θ {theta:.1f}°"),
        ),
    )


MEASURES: dict[str, Callable[[Landmarks], Measurement]] = {
    "ridges": _ridge_area,
    "prints": lambda scene: Measurement(scene.analysis.foreground.fingers),
    "cores": lambda scene: count_of(scene.cores),
    "deltas": lambda scene: count_of(scene.deltas),
    "frame": _shorter_side,
    "bend": lambda scene: _at_sharpest_bend(scene, scene.analysis.summit.bend),
    "summit": lambda scene: _at_sharpest_bend(scene, scene.analysis.summit.depth_mm),
    "theta": _theta,
    "dx_upper": _dx,
    "dx_lower": _dx,
    "slope": _slope,
}

_MEASURES = MEASURES | FLOW_MEASURES


def walk(root: Rule, scene: Landmarks) -> tuple[Leaf | None, tuple[Step, ...]]:
    """The leaf that a scene reaches, and the steps to it."""
    steps = []
    node: Node = root
    while isinstance(node, Rule):
        step = apply_rule(node, _MEASURES[node.name](scene))
        if (waiver := _waiver(node, scene)) and step.branch != waiver[0]:
            threshold = node.branches[waiver[0]].threshold
            step = replace(step, branch=waiver[0], outcome=waiver[1], threshold=threshold)
        steps.append(step)
        node = node.branches[step.branch].then
    return node, tuple(steps)


def apply_rule(rule: Rule, measurement: Measurement) -> Step:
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


def _waiver(rule: Rule, scene: Landmarks) -> tuple[int, str] | None:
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


def threshold_rule(
    name: str, question: str, quantity: str, least: float, yes: str, no: str
) -> Rule:
    """A question whose first branch is taken from `least` upwards."""
    branches = Branch("≥", least, None, yes), Branch("<", least, None, no)
    return Rule(name, question, quantity, "", None, branches)


def count_of(marks: tuple[Mark, ...]) -> Measurement:
    spots = TraceShape(ShapeKind.SPOTS, tuple(mark.point for mark in marks))
    return Measurement(len(marks), (spots,) if marks else ())


def _at_sharpest_bend(scene: Landmarks, value: float) -> Measurement:
    summit = scene.frame.displayed(scene.analysis.summit.point)
    return Measurement(round(value, 2), (TraceShape(ShapeKind.SPOTS, (summit,), "sharpest bend"),))


def dx_mm(scene: Landmarks, core: Mark, delta: Mark) -> float:
    """The paper's Δx."""
    return _exact(abs(delta.x - core.x) * scene.analysis.print.mm_per_pixel)


def _exact(value: float) -> float:
    """Drop floating-point dust, so that 30 px at 500 ppi is 1.524 mm and not just over it."""
    return round(value, 9) + 0.0


def _turn(
    scene: Landmarks, apex: complex, first: complex, second: complex, name: str
) -> tuple[float, tuple[TraceShape, ...]]:
    """The angle anticlockwise from one heading on the grid to another, and its drawing."""
    angle = round(turn_between(first, second), 1) + 0.0
    arms = (apex + GUIDE_CELLS * arm / abs(arm) for arm in (first, second))
    return angle, _angle(scene.shown((apex, *arms)), angle, name)


def ridges_between(scene: Landmarks, core: Mark, delta: Mark) -> Measurement:
    ridges = round(ridges_crossed(scene.analysis.field, scene.place(core), scene.place(delta)), 1)
    return Measurement(
        ridges, (TraceShape(ShapeKind.LINE, (core.point, delta.point), f"{ridges} ridges"),)
    )


def _angle(corner: tuple[Point, ...], sweep: float, name: str) -> tuple[TraceShape, ...]:
    """The angle at the first point, which sweeps anticlockwise from the second to the third."""
    apex, straight, aside = corner
    arms = (straight, aside) if sweep >= 0 else (aside, straight)
    return (
        TraceShape(ShapeKind.GUIDE, (apex, straight)),
        TraceShape(ShapeKind.GUIDE, (apex, aside)),
        TraceShape(ShapeKind.ANGLE, (apex, *arms), f"{name} {abs(sweep):.0f}°"),
    )


def _axis(scene: Landmarks) -> TraceShape:
    return TraceShape(ShapeKind.PATH, scene.shown(scene.axis.line))
