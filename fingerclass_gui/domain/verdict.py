"""A method's answer for one print, and the result of classifying a print in a file."""

from dataclasses import dataclass
from enum import StrEnum

from fingerclass_gui.domain.classes import Basic, Pattern, Primary, Secondary
from fingerclass_gui.domain.fbi import NO_DETAILS, Details
from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.prints import PrintMetadata
from fingerclass_gui.domain.rules import Step
from fingerclass_gui.domain.settings import AnyMethod, Thresholds


class Status(StrEnum):
    """How the work on a print ended."""

    CLASSIFIED = "classified"
    UNCLASSIFIABLE = "unclassifiable"
    ERROR = "error"


@dataclass(frozen=True)
class Verdict:
    """A class with its trace, or the `reason` why there is none.

    `doubts` are sentences that say why it needs review. `confidence`, from 0 to 1, is roughly the
    share of training prints with the same doubts whose class was right.
    """

    method: AnyMethod
    thresholds: Thresholds
    secondary: Secondary | None
    reason: str | None
    reference: Pattern | None
    confidence: float | None
    doubts: tuple[str, ...]
    cores: tuple[Mark, ...]
    deltas: tuple[Mark, ...]
    tfcp: Point | None
    pedestrian: Point | None
    trace: tuple[Step, ...]
    probabilities: dict[Pattern, float] | None = None
    model_sha256: str | None = None
    details: Details = NO_DETAILS

    @property
    def status(self) -> Status:
        return Status.CLASSIFIED if self.secondary else Status.UNCLASSIFIABLE

    @property
    def pattern(self) -> Pattern | None:
        return self.secondary.pattern if self.secondary else None

    @property
    def primary(self) -> Primary | None:
        return self.secondary.primary if self.secondary else None

    @property
    def basic(self) -> Basic | None:
        return self.secondary.primary.basic if self.secondary else None

    @property
    def needs_review(self) -> bool:
        return self.secondary is None or bool(self.doubts)

    @property
    def words(self) -> str:
        """The class with its code, such as "LL-1 Left loop, delta visible"."""
        return f"{self.secondary} {self.secondary.words}" if self.secondary else "Unclassifiable"


@dataclass(frozen=True)
class Result:
    """What became of one print in a file: its `source` and `verdict`, or else an `error`.

    Where the error is that of one image among others that were read, `record` is its place in the
    file, and `index` counts on from the file's prints.
    """

    file: str
    source: PrintMetadata | None = None
    verdict: Verdict | None = None
    error: str | None = None
    record: int | None = None
    index: int = 0

    @property
    def status(self) -> Status:
        return self.verdict.status if self.verdict else Status.ERROR


def sufficiency_words(step: Step) -> str:
    """Whether a model's step was sure enough to be the last, such as "short of 90%"."""
    threshold = confidence_words(step.threshold)
    return f"short of {threshold}" if step.branch else f"and {threshold} is enough"


def confidence_words(share: float) -> str:
    """A confidence from 0 to 1 as a percentage. No evidence is worth "100%"."""
    return ">99%" if share >= 0.995 else f"{share:.0%}"
