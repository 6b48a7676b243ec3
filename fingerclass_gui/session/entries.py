"""A row of the print list: a print of the case, a file not yet in it, or a refused record."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fingerclass_gui.casework.blinding import hidden
from fingerclass_gui.domain.cases import UNEDITED, Brief, CasePrint, Edit, print_name
from fingerclass_gui.domain.labels import Label, Rater, Role
from fingerclass_gui.formats.bundled import SAMPLES
from fingerclass_gui.session.edits import History
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Case

PLACE = 1 << 17  # rows that one file can have: its prints, and then its refused records
UNNAMED = "Unlabelled print"


class Outlook:
    """What all of a list's entries read from: the case, as whoever is at work may see it."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._histories: dict[int, History] = {}
        self.sync()

    def sync(self) -> None:
        self.briefs, self.unseen = self.case.briefs(self.case.state.settings), hidden(self.case)

    def history(self, number: int) -> History:
        if number not in self._histories:
            start = self.case.state.edits.get(number, UNEDITED)
            self._histories[number] = History(start, partial(self._keep, number))
        return self._histories[number]

    def _keep(self, number: int, edit: Edit, words: str) -> None:
        self.case.record("edit", print=number, action=words, **bodies.from_edit(edit))


@dataclass(eq=False, slots=True)
class Entry:
    """While it is `hidden` from the examiner, it gives neither its name nor any class.

    `place` is its file's in the order of opening. `opened` is that file, if it was not yet in the
    case, and `refused` the record of it that gave no print.
    """

    outlook: Outlook
    place: int
    index: int = 0
    print_id: int | None = None
    opened: str = ""
    refused: int | None = None
    error: str | None = None
    edited: Brief | None = None

    @property
    def rank(self) -> int:
        """Its place in the order of opening. No other row has it, and it never changes."""
        return self.place * PLACE + (
            self.index if self.refused is None else PLACE // 2 + self.refused
        )

    @property
    def file(self) -> str:
        return self.opened or (print_.files[0] if (print_ := self._print) else "")

    @property
    def part(self) -> str:
        """What tells it from its file's other prints."""
        if self.refused is not None:
            return f"image {self.refused + 1}"
        return print_.part if (print_ := self._print) else ""

    @property
    def mirrored(self) -> bool:
        return bool((print_ := self._print) and print_.cut.region.mirrored)

    @property
    def hidden(self) -> bool:
        return self.print_id in self.outlook.unseen

    @property
    def machine(self) -> Brief | None:
        brief: Brief | None = self.outlook.briefs.get(self.print_id or 0)
        return brief

    @property
    def label(self) -> Label | None:
        case = self.outlook.case
        rater = Rater(Role.EXAMINER, case.examiner)
        return None if self.hidden else case.state.labels.latest(rater, self.print_id or 0)

    @property
    def history(self) -> History:
        return self.outlook.history(self.print_id or 0)

    @property
    def _print(self) -> CasePrint | None:
        return self.outlook.case.state.every_print[self.print_id] if self.print_id else None

    @property
    def name(self) -> str:
        return UNNAMED if self.hidden else print_name(self.file, self.part)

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
        if self.hidden or not (print_ := self._print):
            return []
        count = self.outlook.case.state.labels.lapsed_on(print_.id)
        lapsed = [f"{count} label{'s' * (count > 1)} set aside"] * bool(count)
        return ["mirrored"] * self.mirrored + lapsed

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
