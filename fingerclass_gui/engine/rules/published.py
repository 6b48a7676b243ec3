"""Msiza et al., "On the Introduction of Secondary Fingerprint Classification" (2011).

They are the method `published`, and define the ten secondary classes that every method gives.
"""

import math
from functools import lru_cache

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.rules import Branch, Refusal, Rule, ShapeKind, TraceShape
from fingerclass_gui.domain.settings import Thresholds
from fingerclass_gui.engine.rules.checks import CHECK_MEASURES, if_one_print, if_pattern_area
from fingerclass_gui.engine.rules.landmarks import Landmarks
from fingerclass_gui.engine.rules.walk import Measurement, Measures, along_line

_LEVEL = Refusal("The core and the delta are level, so the slope is neither left nor right.")

_BY_DELTAS = {
    Pattern.PLAIN_ARCH: (Secondary.A_1,),
    Pattern.LEFT_LOOP: (Secondary.LL_2, Secondary.LL_1),
    Pattern.RIGHT_LOOP: (Secondary.RL_2, Secondary.RL_1),
    Pattern.WHORL: (Secondary.CT_3, Secondary.CT_2, Secondary.CT_1),
}


@lru_cache(maxsize=8)
def published_tree(thresholds: Thresholds) -> Rule:
    """The whole tree, with the checks that come before the paper's algorithm 1."""
    none = _count("deltas", 2, "no core with a delta", if_pattern_area(Secondary.A_1))
    excess = "one core with more than one delta"
    one = _count("deltas", 1, excess, _core_only(), _core_and_delta(thresholds))
    whorls = Secondary.CT_3, Secondary.CT_2, Secondary.CT_1
    two = _count("deltas", 5, "two cores with more than two deltas", *whorls)
    return if_one_print(_count("cores", 1, "more than two cores", none, one, two))


def secondary_for(pattern: Pattern, landmarks: Landmarks, thresholds: Thresholds) -> Secondary:
    """The class of `pattern` that the points fit best. The points never change the pattern.

    Loops and whorls go by their deltas alone, and surplus deltas count as the most that the paper
    knows. A tented arch goes by the Δx of its closest core and delta: it is A-2 however far aside
    the delta is, and A-3 if either point is missing, since nothing is then aside.
    """
    if classes := _BY_DELTAS.get(pattern):
        return classes[min(len(landmarks.deltas), len(classes) - 1)]
    pairs = [(core, delta) for core in landmarks.cores for delta in landmarks.deltas]
    if not pairs:
        return Secondary.A_3
    core, delta = min(pairs, key=lambda p: (p[0].x - p[1].x) ** 2 + (p[0].y - p[1].y) ** 2)
    under_the_core = _dx_mm(landmarks, core, delta) < thresholds.dx_lower_mm
    return Secondary.A_3 if under_the_core else Secondary.A_2


def _count(points: str, algorithm: int, excess: str, *outcomes: Rule | Secondary) -> Rule:
    """A rule with an outcome for each count from 0, which refuses more as `excess`."""
    branches = [Branch("=", count, then) for count, then in enumerate(outcomes)]
    branches.append(Branch(">", len(outcomes) - 1, Refusal(f"No published rule covers {excess}.")))
    return Rule(points, f"How many {points} are there?", points, "", algorithm, tuple(branches))


def _core_only() -> Rule:
    branches = Branch("<", 90, Secondary.LL_2), Branch("≥", 90, Secondary.RL_2)
    return Rule("theta", "How does the line to the pedestrian point lean?", "θ", "°", 3, branches)


def _core_and_delta(thresholds: Thresholds) -> Rule:
    lower, upper = thresholds.dx_lower_mm, thresholds.dx_upper_mm
    arches = Branch("<", lower, Secondary.A_3), Branch("≥", lower, Secondary.A_2)
    arch = Rule("dx_lower", "Is the delta under the core?", "Δx", "mm", 4, arches)
    loops = Branch("<", 0, Secondary.LL_1), Branch(">", 0, Secondary.RL_1), Branch("=", 0, _LEVEL)
    loop = Rule("slope", "How does the line from core to delta slope?", "C-slope", "", 4, loops)
    branches = Branch("≤", upper, arch), Branch(">", upper, loop)
    return Rule("dx_upper", "Is the delta well aside of the core?", "Δx", "mm", 4, branches)


def _theta(landmarks: Landmarks) -> Measurement:
    core, foot = landmarks.cores[0].point, landmarks.pedestrian
    assert foot is not None  # a print with no foreground is refused before this is asked
    theta = _exact(math.degrees(math.atan2(foot.y - core.y, core.x - foot.x))) % 180
    level = Point(foot.x + math.dist((core.x, core.y), (foot.x, foot.y)) / 3, foot.y)
    line = TraceShape(ShapeKind.LINE, (core, foot))
    angle = TraceShape(ShapeKind.ANGLE, (foot, level, core), f"θ {theta:.1f}°")
    return Measurement(theta, (line, TraceShape(ShapeKind.GUIDE, (foot, level)), angle))


def _dx(landmarks: Landmarks) -> Measurement:
    core, delta = landmarks.cores[0], landmarks.deltas[0]
    dx, corner = _dx_mm(landmarks, core, delta), Point(core.x, delta.y)
    across = TraceShape(ShapeKind.LINE, (corner, delta.point), f"Δx {dx:.2f} mm")
    return Measurement(dx, (TraceShape(ShapeKind.GUIDE, (core.point, corner)), across))


def _dx_mm(landmarks: Landmarks, core: Mark, delta: Mark) -> float:
    return _exact(abs(delta.x - core.x) * landmarks.analysis.print.mm_per_pixel)


def _slope(landmarks: Landmarks) -> Measurement:
    core, delta = landmarks.cores[0].point, landmarks.deltas[0].point
    # y runs down the screen, and the paper's slope rises to the right.
    slope = _exact((core.y - delta.y) / (delta.x - core.x))
    return along_line(slope, core, delta, f"C-slope {slope:+.2f}".replace(" -", " −"))


def _exact(value: float) -> float:
    """The value without rounding error, so that 30 px at 500 ppi is 1.524 mm and no more."""
    return round(value, 9) + 0.0


PUBLISHED_MEASURES: Measures = {
    **CHECK_MEASURES,
    "theta": _theta,
    "dx_upper": _dx,
    "dx_lower": _dx,
    "slope": _slope,
}
