"""What a case holds besides labels."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PureWindowsPath

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.labels import Answer, Level
from fingerclass_gui.domain.points import Mark


@dataclass(frozen=True)
class CasePrint:
    """The print at `index` in the original with this hash. `files` are the paths it came from."""

    id: int
    sha256: str
    index: int
    files: tuple[str, ...]

    @property
    def name(self) -> str:
        return print_name(self.files[0], self.index)


def print_name(file: str, index: int) -> str:
    # A Windows path is split at either kind of slash, and a case may come from either system.
    return PureWindowsPath(file).name + (f", page {index + 1}" if index else "")


@dataclass(frozen=True)
class Brief:
    """As much of a verdict as a list or a matrix needs.

    Where Δx decided, `dx_mm` is its value and `if_loop` the class that a larger one would give.
    """

    secondary: Secondary | None
    reference: Pattern | None = None
    confidence: float | None = None
    needs_review: bool = True
    probabilities: dict[Pattern, float] | None = None
    dx_mm: float | None = None
    if_loop: Secondary | None = None

    @property
    def answer(self) -> Answer:
        return Answer(Level.SECONDARY, self.secondary, self.reference, self.probabilities)

    @property
    def words(self) -> str:
        return f"{self.secondary} {self.secondary.words}" if self.secondary else "Unclassifiable"


@dataclass(frozen=True)
class Edit:
    """A print's points on the unturned image (None while they are the machine's), and its turn."""

    marks: tuple[Mark, ...] | None = None
    turn: float = 0.0


UNEDITED = Edit()


class Mode(StrEnum):
    """What a labelling session shows beside the print."""

    BLIND = "blind"
    ASSISTED = "assisted"
    ADJUDICATION = "adjudication"


@dataclass(frozen=True)
class Session:
    """An examiner's run through `prints`, in that order."""

    id: int
    examiner: str
    level: Level
    mode: Mode
    prints: tuple[int, ...]
