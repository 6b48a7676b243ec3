"""A tree of rules as data, so that one definition both decides and is drawn."""

from __future__ import annotations

import operator
from dataclasses import dataclass

from fingerclass_gui.domain.classes import Pattern, Secondary

_COMPARISONS = {
    "<": operator.lt,
    "≤": operator.le,
    "=": operator.eq,
    "≥": operator.ge,
    ">": operator.gt,
}


@dataclass(frozen=True)
class Refusal:
    """A leaf that gives no class. `reason` is a sentence."""

    reason: str


@dataclass(frozen=True)
class Branch:
    """Where to go when the measured value stands in `comparison` to `threshold`.

    `words` say it for an examiner, where the bare comparison would not, as of a signed value.
    """

    comparison: str
    threshold: float
    then: Node
    words: str = ""

    def holds(self, value: float) -> bool:
        return bool(_COMPARISONS[self.comparison](value, self.threshold))


@dataclass(frozen=True)
class Rule:
    """A question that one measurement answers. The first branch that holds is taken.

    `algorithm` is the paper's number for it, or None for a rule that the paper lacks.
    """

    name: str
    question: str
    quantity: str
    unit: str
    algorithm: int | None
    branches: tuple[Branch, ...]

    @property
    def is_check(self) -> bool:
        """Whether it is an added check, whose first branch goes on and whose second refuses."""
        return self.algorithm is None and isinstance(self.branches[-1].then, Refusal)

    def condition(self, branch: Branch) -> str:
        """The branch in words, such as "Δx > 1.524 mm"."""
        threshold = with_unit(branch.threshold, self.unit)
        return branch.words or f"{self.quantity} {branch.comparison} {threshold}"


Leaf = Secondary | Pattern | Refusal
Node = Rule | Leaf | None  # None ends a tree of checks alone: they all passed


def with_unit(value: float, unit: str, spec: str = "g") -> str:
    """A value as it is shown, such as "1.524 mm" or "90°"."""
    gap = " " if unit not in ("", "°") else ""
    return f"{value:{spec}}{gap}{unit}".replace("-", "−")
