"""A model's answer, with what each of its stages computed."""

from dataclasses import dataclass

from fingerclass_gui.domain.classes import Pattern


@dataclass(frozen=True)
class Look:
    """One stage. Its answer stands if its greatest probability reaches `threshold`.

    If not, the next stage is asked; and after the last stage, the print is doubtful.
    """

    name: str
    probabilities: dict[Pattern, float]
    threshold: float

    @property
    def pattern(self) -> Pattern:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def confidence(self) -> float:
        return self.probabilities[self.pattern]

    @property
    def settled(self) -> bool:
        return self.confidence >= self.threshold


@dataclass(frozen=True)
class Judgement:
    """The last look's answer. `reference` is the runner-up, where that is likely enough."""

    probabilities: dict[Pattern, float]
    pattern: Pattern
    reference: Pattern | None
    doubtful: bool
    looks: tuple[Look, ...]
