"""Is there a pattern to classify at all? Every method asks this, and the paper does not."""

from fingerclass_gui.domain.rules import Branch, Node, Refusal, Rule, Step
from fingerclass_gui.engine.rules.landmarks import Landmarks
from fingerclass_gui.engine.rules.walk import walk

MIN_RIDGE_AREA_MM2 = 6.0  # five ridges square: a badly smudged print shows more, and is flagged
MIN_BEND = 8.0  # degrees per mm: less than the flattest arch, more than a joint or a tip's end
MIN_BEND_DEPTH_MM = 3.4  # on fingertips the sharpest bend lies nearer to the edge
MIN_FRAME_MM = 11.0  # small sensors have 13; a strip across a tip looks just like an arch

_NO_RIDGES = Refusal(
    "The image shows too little ridge detail. If it is a print, check its resolution."
)
_SEVERAL = Refusal("The image holds more than one print, or joints. Crop it to one fingertip.")
_NO_FINGER = Refusal("The image shows only a sliver of ridges, or strokes such as writing.")
_STRAIGHT = Refusal("There is no pattern area: the ridges run straight, as on a joint or a tip.")
_STRIP = Refusal("There is no pattern area: the image is a strip that shows no core or delta.")
_TIP = Refusal("There is no pattern area: the ridges curve round a centre that is off the print.")


def run_checks(scene: Landmarks) -> tuple[Refusal | None, tuple[Step, ...]]:
    """The checks alone: why there is nothing to classify, or None, and the steps taken."""
    leaf, steps = walk(check_tree(has_points=bool(scene.marks)), scene)
    return leaf if isinstance(leaf, Refusal) else None, steps


def check_tree(*, has_points: bool) -> Rule:
    return if_one_print(None if has_points else if_pattern_area(None))


def if_one_print(then: Node) -> Rule:
    """The checks that come first. They refuse blank pages, smudges, text, slivers and slaps."""
    single = (Branch("=", 1, then), Branch(">", 1, _SEVERAL), Branch("<", 1, _NO_FINGER))
    fingers = Rule("prints", "Is it one print?", "prints", "", None, single)
    enough = _at_least(MIN_RIDGE_AREA_MM2, fingers, _NO_RIDGES)
    return Rule("ridges", "Are there enough clear ridges?", "ridge area", "mm²", None, enough)


def if_pattern_area(then: Node) -> Rule:
    """The checks for a print with no points. They refuse joints and tips."""
    inside = _at_least(MIN_BEND_DEPTH_MM, then, _TIP)
    summit = Rule("summit", "Is the sharpest bend well inside?", "bend to edge", "mm", None, inside)
    bent = _at_least(MIN_BEND, summit, _STRAIGHT)
    bend = Rule("bend", "Do the ridges bend?", "bend", "°/mm", None, bent)
    roomy = _at_least(MIN_FRAME_MM, bend, _STRIP)
    return Rule("frame", "Could the image hold a whole arch?", "shorter side", "mm", None, roomy)


def _at_least(threshold: float, then: Node, otherwise: Refusal) -> tuple[Branch, ...]:
    return Branch("≥", threshold, then), Branch("<", threshold, otherwise)
