"""A row of the print list: a print of the case, a file not yet in it, or a refused record."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path

from fingerclass_gui.api import SAMPLES, Label
from fingerclass_gui.domain.cases import Brief, print_name
from fingerclass_gui.session.edits import History


@dataclass(eq=False)
class Entry:
    """While it is `hidden` from the examiner, it gives neither its name nor any class.

    `part` tells it from its file's other prints. `lapsed` counts the labels that no longer apply.
    """

    file: str
    index: int = 0
    print_id: int | None = None
    error: str | None = None
    machine: Brief | None = None
    edited: Brief | None = None
    label: Label | None = None
    hidden: bool = False
    part: str = ""
    mirrored: bool = False
    lapsed: int = 0
    place: int = field(default_factory=itertools.count().__next__)  # in the order of opening
    history: History = field(default_factory=History)

    @property
    def name(self) -> str:
        return "Unlabelled print" if self.hidden else print_name(self.file, self.part)

    @property
    def is_sample(self) -> bool:
        return is_sample(self.file)

    @property
    def brief(self) -> Brief | None:
        """The edited verdict if there is one, or else the machine's."""
        return None if self.hidden or self.error else self.edited or self.machine

    @property
    def changes(self) -> list[str]:
        """What must be known wherever its verdict shows."""
        lapsed = [f"{self.lapsed} label{'s' * (self.lapsed > 1)} set aside"] * bool(self.lapsed)
        return [] if self.hidden else ["mirrored"] * self.mirrored + lapsed

    @property
    def needs_review(self) -> bool:
        return self.brief.needs_review if self.brief else bool(self.error)

    @property
    def state(self) -> str:
        """The class in words with its code, or what stands in its place."""
        if self.brief:
            secondary = self.brief.secondary
            return f"{secondary}  {secondary.pattern.words}" if secondary else "Unclassifiable"
        if self.hidden:
            return "Hidden from you"
        return "Cannot be read" if self.error else "Not yet classified"


def is_sample(file: str) -> bool:
    return SAMPLES in (Path(file), Path(file).parent)
