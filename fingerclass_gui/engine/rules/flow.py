"""The rules of the method `flow`, which follow the ridges and cover every count of points.

A signed measurement is positive to the right.
"""

from functools import cache

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.domain.rules import Branch, Node, Rule, ShapeKind, TraceShape
from fingerclass_gui.engine.points.flow_lines import ridges_crossed, turn_between
from fingerclass_gui.engine.ridges.grid import CELL_MM
from fingerclass_gui.engine.rules.checks import CHECK_MEASURES, if_one_print, if_pattern_area
from fingerclass_gui.engine.rules.landmarks import Landmarks
from fingerclass_gui.engine.rules.walk import Measurement, Measures, along_line

TENT_KINK = 46.0  # degrees per mm: few plain arches turn so abruptly anywhere
WHORL_CURL = 150.0  # degrees: an axis that turns this far has gone round a second core
LOOP_RIDGES = 1.6  # the FBI asks for one looping ridge, and about half of the core's own is cut too
CLOSE_RIDGES = 1.0  # two impressions of one finger differ by about this
UNDER_CORE = 5.0  # degrees from straight down, within which a delta is under the core
GUIDE_CELLS = 15.0  # the length of a line that only shows a direction

_LEFT, _RIGHT, _TENT = Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP, Pattern.TENTED_ARCH


@cache
def flow_tree() -> Rule:
    """The whole tree, with its checks."""
    arches = Branch("<", TENT_KINK, Pattern.PLAIN_ARCH), Branch("≥", TENT_KINK, _TENT)
    arch = Rule("kink", "Do the ridges meet in a tent?", "kink", "°/mm", None, arches)
    no_core = _count("deltas", if_pattern_area(arch), _TENT)
    one_core = _count("deltas", _unless_curled(_core_only()), _unless_curled(_core_and_delta()))
    return if_one_print(_count("cores", no_core, one_core))


def _count(points: str, none: Node, one: Node) -> Rule:
    branches = Branch("=", 0, none), Branch("=", 1, one), Branch("≥", 2, Pattern.WHORL)
    return Rule(points, f"How many {points} are there?", points, "", None, branches)


def _unless_curled(then: Rule) -> Rule:
    branches = Branch("<", WHORL_CURL, then), Branch("≥", WHORL_CURL, Pattern.WHORL)
    return Rule("curl", "Does the core’s axis turn back?", "axis curls", "°", None, branches)


def _core_only() -> Rule:
    sides = Branch("<", 0, _LEFT, "axis heads left"), Branch("≥", 0, _RIGHT, "axis heads right")
    question = "Where is the core’s axis heading, by its exit and its swing together?"
    return Rule("course", question, "course", "°", None, sides)


def _core_and_delta() -> Rule:
    left = Branch(">", 0, _LEFT, "delta right of axis")
    right = Branch("≤", 0, _RIGHT, "delta left of axis")
    question = "On which side of the core’s axis is the delta?"
    loop = Rule("side", question, "side", "mm", None, (left, right))

    under = Branch("≤", UNDER_CORE, _TENT, "delta under the core")
    aside = Branch(">", UNDER_CORE, loop, "delta aside of the core")
    question = "How far from straight under the core is the delta?"
    close = Rule("bearing", question, "bearing", "°", None, (under, aside))

    clear = LOOP_RIDGES + CLOSE_RIDGES
    branches = Branch("<", LOOP_RIDGES, _TENT), Branch("<", clear, close), Branch("≥", clear, loop)
    question = "How many ridges pass between core and delta?"
    return Rule("between", question, "ridges between", "", None, branches)


def ridges_between(landmarks: Landmarks, core: Mark, delta: Mark) -> Measurement:
    """How many ridges of the usual width the line between two displayed marks crosses."""
    ends = landmarks.place(core), landmarks.place(delta)
    ridges = round(ridges_crossed(landmarks.analysis.field, *ends), 1)
    return along_line(ridges, core.point, delta.point, f"{ridges} ridges")


def _kink(landmarks: Landmarks) -> Measurement:
    point, kink = landmarks.analysis.tent.point, landmarks.analysis.tent.kink
    spot = TraceShape(ShapeKind.SPOTS, (landmarks.frame.displayed(point),), f"kink {kink:.0f}°/mm")
    return Measurement(round(kink, 2), (spot,))


def _course(landmarks: Landmarks) -> Measurement:
    """The heading, from straight down, that the axis would have if it swung as far again.

    The exit alone is the surer sign on an upright print, and the swing alone ignores any tilt.
    """
    axis = landmarks.axis
    exit_, at_end = _turn(landmarks, axis.stem[-1], landmarks.down, axis.ending, "exit")
    swing, at_core = _turn(landmarks, axis.stem[0], axis.opening, axis.ending, "swing")
    return Measurement(round(exit_ + swing, 1) + 0.0, (_axis(landmarks), *at_core, *at_end))


def _side(landmarks: Landmarks) -> Measurement:
    delta = landmarks.place(landmarks.deltas[0])
    foot, on_the_right = landmarks.axis.beside(delta)
    gap = round(abs(delta - foot) * CELL_MM, 3)
    guide = TraceShape(ShapeKind.GUIDE, landmarks.shown((foot, delta)))
    return Measurement(gap if on_the_right else -gap, (_axis(landmarks), guide))


def _bearing(landmarks: Landmarks) -> Measurement:
    """The angle at the core from straight down to the delta, either way round."""
    core, delta = landmarks.place(landmarks.cores[0]), landmarks.place(landmarks.deltas[0])
    angle, drawing = _turn(landmarks, core, landmarks.down, delta - core, "bearing")
    return Measurement(abs(angle), drawing)


def _turn(
    landmarks: Landmarks, place: complex, first: complex, second: complex, name: str
) -> Measurement:
    """The angle at a place on the grid, in degrees anticlockwise from one heading to another."""
    angle = round(turn_between(first, second), 1) + 0.0
    ends = (place + GUIDE_CELLS * arm / abs(arm) for arm in (first, second))
    apex, *arms = landmarks.shown((place, *ends))
    guides = [TraceShape(ShapeKind.GUIDE, (apex, arm)) for arm in arms]
    if angle < 0:
        arms.reverse()
    arc = TraceShape(ShapeKind.ANGLE, (apex, *arms), f"{name} {abs(angle):.0f}°")
    return Measurement(angle, (*guides, arc))


def _axis(landmarks: Landmarks) -> TraceShape:
    return TraceShape(ShapeKind.PATH, landmarks.shown(landmarks.axis.line))


FLOW_MEASURES: Measures = {
    **CHECK_MEASURES,
    "kink": _kink,
    "curl": lambda landmarks: Measurement(round(landmarks.axis.curl, 1), (_axis(landmarks),)),
    "course": _course,
    "between": lambda landmarks: ridges_between(landmarks, landmarks.cores[0], landmarks.deltas[0]),
    "side": _side,
    "bearing": _bearing,
}
