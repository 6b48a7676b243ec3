"""Everything that a report says of one print, gathered and ready to be set."""

from dataclasses import dataclass
from typing import NamedTuple

from fingerclass_gui.domain.cases import CasePrint, Edit
from fingerclass_gui.domain.labels import Label
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.analysis import Analysis


class Event(NamedTuple):
    """An entry of the case's history, in words."""

    seq: int
    at: str
    who: str
    words: str


@dataclass(frozen=True)
class Original:
    """A file whose hash has just been checked. `image_size` is of the image with the print."""

    format: str
    bytes: int
    image_size: tuple[int, int]


@dataclass(frozen=True)
class Dealings:
    """What people did with a print. `concluded` is the class that stands, and on what ground."""

    edit: Edit
    labels: tuple[Label, ...]
    concluded: tuple[str, str] | None
    history: tuple[Event, ...]


@dataclass(frozen=True)
class Exhibit:
    """`machine` knows of no correction. `corrected` is the same method's verdict on the edit."""

    entry: CasePrint
    original: Original
    analysis: Analysis
    machine: Verdict
    corrected: Verdict | None
    people: Dealings

    @property
    def verdict(self) -> Verdict:
        return self.corrected or self.machine


@dataclass(frozen=True)
class Failure:
    """A print that could not be examined. `reason` is a sentence."""

    entry: CasePrint
    reason: str
