"""The checks that every method makes first: whether there is one print, with a pattern area."""

from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.rules import Branch, Node, Refusal, Rule, ShapeKind, TraceShape
from fingerclass_gui.engine.rules.landmarks import Landmarks
from fingerclass_gui.engine.rules.walk import Measurement, Measures, count_of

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


def check_tree(*, has_points: bool) -> Rule:
    """The checks as a tree of their own, whose leaf is None if they all pass."""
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


def _ridge_area(landmarks: Landmarks) -> Measurement:
    outline = tuple(map(landmarks.frame.displayed, landmarks.analysis.outline))
    geometry = (TraceShape(ShapeKind.OUTLINE, outline),) if outline else ()
    return Measurement(round(landmarks.analysis.foreground.clear_mm2, 1), geometry)


def _shorter_side(landmarks: Landmarks) -> Measurement:
    print_ = landmarks.analysis.print
    right, bottom = print_.width - 1, print_.height - 1
    corners = (Point(x, y) for x, y in ((0, 0), (right, 0), (right, bottom), (0, bottom)))
    edge = TraceShape(ShapeKind.OUTLINE, tuple(map(landmarks.frame.displayed, corners)))
    return Measurement(round(min(print_.width, print_.height) * print_.mm_per_pixel, 2), (edge,))


def _at_sharpest_bend(landmarks: Landmarks, value: float) -> Measurement:
    point = landmarks.frame.displayed(landmarks.analysis.summit.point)
    return Measurement(round(value, 2), (TraceShape(ShapeKind.SPOTS, (point,), "sharpest bend"),))


# What the checks measure, and the counts with which every tree goes on.
CHECK_MEASURES: Measures = {
    "ridges": _ridge_area,
    "prints": lambda landmarks: Measurement(landmarks.analysis.foreground.fingers),
    "frame": _shorter_side,
    "bend": lambda landmarks: _at_sharpest_bend(landmarks, landmarks.analysis.summit.bend),
    "summit": lambda landmarks: _at_sharpest_bend(landmarks, landmarks.analysis.summit.depth_mm),
    "cores": lambda landmarks: count_of(landmarks.cores),
    "deltas": lambda landmarks: count_of(landmarks.deltas),
}
