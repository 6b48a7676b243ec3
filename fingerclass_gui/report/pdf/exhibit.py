"""Everything that a report says of one print, gathered and ready to be set."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from fingerclass_gui.domain.cases import CasePrint, Edit
from fingerclass_gui.domain.labels import Label
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.positions import taken_as
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.cutting import to_print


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
    """What people did with a print. `concluded` is the class that stands, and on what ground.

    `set_aside` are the labels that no longer count, each with the reason.
    """

    edit: Edit
    labels: tuple[Label, ...]
    concluded: tuple[str, str] | None
    history: tuple[Event, ...]
    set_aside: tuple[tuple[Label, str], ...]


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

    @property
    def filed(self) -> Print:
        """The print, with the codes that follow from an examiner's word on rolled or plain."""
        print_, plain = self.analysis.print, self.entry.filing.plain
        if plain is None:
            return print_
        position, impression = taken_as(print_.position, print_.impression, plain=plain)
        return replace(print_, position=position, impression=impression)

    @property
    def cropped(self) -> bool:
        """Whether any of the image is left out. A box may also just turn it."""
        print_, size = self.analysis.print, self.original.image_size
        corners = (Point(x, y) for x in (0, size[0] - 1) for y in (0, size[1] - 1))
        places = (to_print(corner, size, print_.region) for corner in corners)
        return not all(-1 < at.x < print_.width and -1 < at.y < print_.height for at in places)


@dataclass(frozen=True)
class Failure:
    """A print that could not be examined. `reason` is a sentence."""

    entry: CasePrint
    reason: str
