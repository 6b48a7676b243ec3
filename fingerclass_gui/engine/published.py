"""The rules of Msiza et al., "On the Introduction of Secondary Fingerprint Classification" (2011).

docs/rules.md says how the paper was read where it is unclear, and why checks are added.
"""

from functools import lru_cache

from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.rules import Branch, Refusal, Rule
from fingerclass_gui.domain.settings import Thresholds
from fingerclass_gui.engine.checks import if_one_print, if_pattern_area

_LEVEL = Refusal("The core and the delta are level, so the slope is neither left nor right.")


@lru_cache(maxsize=8)
def rule_tree(thresholds: Thresholds) -> Rule:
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
