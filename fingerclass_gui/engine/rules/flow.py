"""The rules of the method `flow`, which cover every count of points. docs/flow.md explains them."""

from functools import cache

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.rules import Branch, Node, Rule
from fingerclass_gui.engine.rules.checks import if_one_print, if_pattern_area

TENT_KINK = 46.0  # degrees per mm: few plain arches turn so abruptly anywhere
WHORL_CURL = 150.0  # degrees: an axis that turns this far has gone round a second core
LOOP_RIDGES = 1.6  # the FBI asks for one looping ridge, and about half of the core's own is cut too
CLOSE_RIDGES = 1.0  # two impressions of one finger differ by about this
UNDER_CORE = 5.0  # degrees from straight down, within which a delta is under the core

_LEFT, _RIGHT = Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP


@cache
def flow_tree() -> Rule:
    """The whole tree, with its checks."""
    no_core = _count("deltas", if_pattern_area(_arch()), Pattern.TENTED_ARCH)
    one_core = _count("deltas", _unless_curled(_core_only()), _unless_curled(_core_and_delta()))
    return if_one_print(_count("cores", no_core, one_core))


def _count(points: str, none: Node, one: Node) -> Rule:
    branches = Branch("=", 0, none), Branch("=", 1, one), Branch("≥", 2, Pattern.WHORL)
    return Rule(points, f"How many {points} are there?", points, "", None, branches)


def _arch() -> Rule:
    branches = (
        Branch("<", TENT_KINK, Pattern.PLAIN_ARCH),
        Branch("≥", TENT_KINK, Pattern.TENTED_ARCH),
    )
    return Rule("kink", "Do the ridges meet in a tent?", "kink", "°/mm", None, branches)


def _unless_curled(then: Rule) -> Rule:
    branches = Branch("<", WHORL_CURL, then), Branch("≥", WHORL_CURL, Pattern.WHORL)
    return Rule("curl", "Does the core’s axis turn back?", "axis curls", "°", None, branches)


def _core_only() -> Rule:
    sides = Branch("<", 0, _LEFT, "axis heads left"), Branch("≥", 0, _RIGHT, "axis heads right")
    question = "Where is the core’s axis heading, by its exit and its swing together?"
    return Rule("course", question, "course", "°", None, sides)


def _core_and_delta() -> Rule:
    clear = LOOP_RIDGES + CLOSE_RIDGES
    branches = (
        Branch("<", LOOP_RIDGES, Pattern.TENTED_ARCH),
        Branch("<", clear, _close_call()),
        Branch("≥", clear, _side()),
    )
    question = "How many ridges pass between core and delta?"
    return Rule("between", question, "ridges between", "", None, branches)


def _close_call() -> Rule:
    branches = (
        Branch("≤", UNDER_CORE, Pattern.TENTED_ARCH, "delta under the core"),
        Branch(">", UNDER_CORE, _side(), "delta aside of the core"),
    )
    question = "How far from straight under the core is the delta?"
    return Rule("bearing", question, "bearing", "°", None, branches)


def _side() -> Rule:
    sides = (
        Branch(">", 0, _LEFT, "delta right of axis"),
        Branch("≤", 0, _RIGHT, "delta left of axis"),
    )
    return Rule("side", "On which side of the core’s axis is the delta?", "side", "mm", None, sides)
