"""REWRITE THIS DOCSTRING.

The rules of Msiza et al., "On the Introduction of Secondary Fingerprint Classification" (2011).

docs/rules.md says how the paper was read where it is unclear, and why checks are added.

The secondary class that follows from a pattern and the visible points. See docs/flow.md.
"""

from functools import lru_cache

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.rules import Branch, Refusal, Rule
from fingerclass_gui.domain.settings import Thresholds
from fingerclass_gui.engine.rules.checks import if_one_print, if_pattern_area
from fingerclass_gui.engine.rules.landmarks import Landmarks
from fingerclass_gui.engine.rules.walk import dx_mm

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
    cores = _count(
        "cores",
        1,
        _count("deltas", 2, if_pattern_area(Secondary.A_1), what="no core"),
        _count("deltas", 1, _core_only(), _core_and_delta(thresholds), what="one core"),
        _count("deltas", 5, Secondary.CT_3, Secondary.CT_2, Secondary.CT_1, what="two cores"),
    )
    return if_one_print(cores)


def _count(points: str, algorithm: int, *outcomes: Rule | Secondary, what: str = "") -> Rule:
    most = len(outcomes) - 1
    excess = ("a delta", "more than one delta", "more than two " + points)[most]
    refusal = Refusal(f"No published rule covers {f'{what} with ' if what else ''}{excess}.")
    branches = [Branch("=", count, then) for count, then in enumerate(outcomes)]
    question = f"How many {points} are there?"
    return Rule(points, question, points, "", algorithm, (*branches, Branch(">", most, refusal)))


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


def secondary_for(pattern: Pattern, scene: Landmarks, thresholds: Thresholds) -> Secondary:
    """The class of `pattern` that the points fit best. The points never change the pattern.

    Loops and whorls go by their deltas alone, and surplus deltas count as the most that the paper
    knows. A tented arch goes by the Δx of its closest core and delta: it is A-2 however far aside
    the delta is, and A-3 if either point is missing, since nothing is then aside.
    """
    if classes := _BY_DELTAS.get(pattern):
        return classes[min(len(scene.deltas), len(classes) - 1)]
    pairs = [(core, delta) for core in scene.cores for delta in scene.deltas]
    if not pairs:
        return Secondary.A_3
    core, delta = min(pairs, key=lambda p: (p[0].x - p[1].x) ** 2 + (p[0].y - p[1].y) ** 2)
    return Secondary.A_3 if dx_mm(scene, core, delta) < thresholds.dx_lower_mm else Secondary.A_2
