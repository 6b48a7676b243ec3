"""REWRITE THIS DOCSTRING.

A row of the print list: a print of the case, a file not yet in it, or a refused record.

Which rows a print list has. An `Entry` is made only for a row that is asked for.

A print list as arrays, so that counting, filtering and sorting it make no entry for each row.

Which prints are listed, and in what order.

Searching and ordering the names of a long list.
"""

import bisect
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.case.intake import AddedFile
from fingerclass_gui.case.labelling.blinding import hidden_prints
from fingerclass_gui.domain.cases import UNEDITED, CasePrint, Edit, VerdictSummary, print_name
from fingerclass_gui.domain.labels import Label, Rater, Role
from fingerclass_gui.formats.bundled import SAMPLES
from fingerclass_gui.formats.folders import natural_key
from fingerclass_gui.store import entries
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.columns import Mask, join_texts
from fingerclass_gui.viewmodels.undo import UndoStack

ROWS_PER_FILE = 1 << 17  # rows that one file can have: its prints, and then its refused records
UNNAMED = "Unlabelled print"

RowKeys = NDArray[np.int64]

# A row's kind is its class and three flags. Each row that is like no other has a kind beyond these.
REVIEW, MIRRORED, HIDDEN, COMMON = 32, 64, 128, 256

FEW = 500  # new names, which are quicker put in their places than sorted with the rest


class VisibleCase:
    """What all of a list's entries read from: the case, as whoever is at work may see it."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._histories: dict[int, UndoStack] = {}
        self.sync()

    def sync(self) -> None:
        self.briefs, self.unseen = (
            self.case.briefs(self.case.state.settings),
            hidden_prints(self.case),
        )

    def history(self, number: int) -> UndoStack:
        if number not in self._histories:
            start = self.case.state.edits.get(number, UNEDITED)
            self._histories[number] = UndoStack(start, partial(self._keep, number))
        return self._histories[number]

    def _keep(self, number: int, edit: Edit, words: str) -> None:
        self.case.record("edit", print=number, action=words, **entries.from_edit(edit))


@dataclass(eq=False, slots=True)
class PrintRow:
    """While it is `hidden` from the examiner, it gives neither its name nor any class.

    `place` is its file's in the order of opening. `opened` is that file, if it was not yet in the
    case, and `refused` the record of it that gave no print.
    """

    outlook: VisibleCase
    place: int
    index: int = 0
    print_id: int | None = None
    opened: str = ""
    refused: int | None = None
    error: str | None = None
    edited: VerdictSummary | None = None

    @property
    def rank(self) -> int:
        """Its place in the order of opening. No other row has it, and it never changes."""
        return self.place * ROWS_PER_FILE + (
            self.index if self.refused is None else ROWS_PER_FILE // 2 + self.refused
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
    def machine(self) -> VerdictSummary | None:
        brief: VerdictSummary | None = self.outlook.briefs.get(self.print_id or 0)
        return brief

    @property
    def label(self) -> Label | None:
        case = self.outlook.case
        rater = Rater(Role.EXAMINER, case.examiner)
        return None if self.hidden else case.state.labels.latest(rater, self.print_id or 0)

    @property
    def history(self) -> UndoStack:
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
    def brief(self) -> VerdictSummary | None:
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


class RowRegistry:
    """A row's key is its print's number, or is negative for a file or a refused record.

    `waiting` has the keys of the files not yet in the case, and `places` each print's place.
    """

    def __init__(self, outlook: VisibleCase) -> None:
        self.outlook, state = outlook, outlook.case.state
        self.places: RowKeys = state.eldest.upto(state.size).astype(np.int64)
        self.waiting: dict[str, int] = {}
        self.refused: dict[tuple[str, int], int] = {}
        self.made: dict[int, PrintRow] = {}
        self._files: dict[int, str] = {}
        self._names: dict[int, str] = {}
        self._next_place = itertools.count(state.size).__next__

    def entry(self, key: int) -> PrintRow:
        if key not in self.made and key < 0:
            self.made[key] = PrintRow(self.outlook, -key, opened=self._files[key])
        elif key not in self.made:
            self.place_new_prints()
            index = self.outlook.case.state.every_print.summaries(key + 1)["index"].item(key)
            self.made[key] = PrintRow(self.outlook, self.places.item(key), index, key)
        return self.made[key]

    def name(self, key: int) -> str:
        """Of a row that is no print, casefolded."""
        if key not in self._names:
            self._names[key] = self.entry(key).name.casefold()
        return self._names[key]

    def expect(self, files: Iterable[str]) -> list[int]:
        """List files that are about to be added, and return their keys."""
        keys = []
        for file in map(os.path.abspath, files):
            if file not in self.waiting:
                self.waiting[file] = -self._next_place()
                self._files[self.waiting[file]] = file
            elif entry := self.made.get(self.waiting[file]):
                entry.error = None  # it may have been mended
            keys.append(self.waiting[file])
        return keys

    def is_waiting(self, entry: PrintRow) -> bool:
        return entry.refused is None and self.waiting.get(entry.opened) == -entry.place

    def drop(self, entry: PrintRow) -> None:
        """Take a file or a refused record off the list."""
        if self.is_waiting(entry):
            del self.waiting[entry.opened]
        elif entry.refused is not None:
            self.refused.pop((entry.opened, entry.refused), None)

    def admit(self, entry: PrintRow, added: AddedFile) -> PrintRow:
        """A waiting file is now in the case. Return the entry that stands for it."""
        del self.waiting[entry.opened]
        for record, reason in added.refused:
            key = self.refused.setdefault((entry.opened, record), -self._next_place())
            row = PrintRow(self.outlook, entry.place, opened=entry.opened, refused=record)
            self.made.setdefault(key, row).error = reason
        entry.print_id = added.prints[0]
        if entry.print_id >= len(self.places):
            self.place_new_prints({entry.print_id: entry.place})
            self.made[entry.print_id] = entry
        return self.entry(entry.print_id)

    def place_new_prints(self, given: dict[int, int] | None = None) -> None:
        """The prints of a file lie together, at the place `given` for its first or else last."""
        state, known = self.outlook.case.state, len(self.places)
        if known < state.size:
            self.places = places = np.pad(self.places, (0, state.size - known))
            for number, eldest in enumerate(state.eldest.upto(state.size)[known:].tolist(), known):
                places[number] = places[eldest] or (given or {}).get(number) or self._next_place()


class PrintRows(Sequence[PrintRow]):
    """Some of a register's rows, with the `Entry.rank` of each."""

    def __init__(self, register: RowRegistry, keys: RowKeys, ranks: RowKeys) -> None:
        self.register, self.keys, self.ranks = register, keys, ranks

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, int):
            return self.register.entry(self.keys.item(at))
        return PrintRows(self.register, self.keys[at], self.ranks[at])

    def __iter__(self) -> Iterator[PrintRow]:
        return map(self.register.entry, self.keys.tolist())

    def __contains__(self, entry: object) -> bool:
        return isinstance(entry, PrintRow) and self.find(entry) >= 0

    @property
    def print_ids(self) -> list[int]:
        return self.keys[self.keys > 0].tolist()  # type: ignore[no-any-return]

    def find(self, entry: PrintRow) -> int:
        """Its row, or -1."""
        found = np.flatnonzero(self.ranks == entry.rank)
        return int(found[0]) if len(found) else -1


class RowKind(NamedTuple):
    """What the rows of one kind have in common. `text` is what a filter finds beside the name."""

    hidden: bool = False
    needs_review: bool = False
    unclassified: bool = False
    has_brief: bool = False
    class_words: str = "~"
    text: str = ""

    @classmethod
    def of(cls, entry: PrintRow) -> "RowKind":
        brief, name = entry.brief, UNNAMED * entry.hidden
        text = " ".join(
            (name, entry.state, "edited" * bool(brief and entry.edited), *entry.changes)
        )
        flags = entry.hidden, entry.needs_review, not brief and not entry.error, bool(brief)
        return cls(*flags, brief.words if brief else "~", text.casefold())


class NameOrder:
    """Names in their natural order. It lasts from table to table, since sorting them is slow."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._ranks: dict[str, int] = {}

    def ranks(self, names: list[str]) -> RowKeys:
        if new := [name for name in dict.fromkeys(names) if name not in self._ranks]:
            if len(new) > FEW:
                self._names = sorted(self._names + new, key=natural_key)
            else:
                for name in new:
                    bisect.insort(self._names, name, key=natural_key)
            self._ranks = dict(zip(self._names, range(len(self._names)), strict=True))
        return np.fromiter(map(self._ranks.__getitem__, names), np.int64, len(names))


class NameSearch:
    """Over names as `join_texts` gives them."""

    def __init__(self, joined: bytes) -> None:
        self._bytes = np.frombuffer(joined, np.uint8)
        self._ends = np.flatnonzero(self._bytes == 0)
        self._starts = np.concatenate([[0], self._ends + 1])[:-1]

    def having(self, word: str) -> Mask:
        """Whether each name has a word, which is not empty."""
        first, *rest = join_texts([word])[:-1]
        begins = self._bytes == first
        for step, byte in enumerate(rest, 1):
            begins[:-step] &= self._bytes[step:] == byte
        if np.count_nonzero(begins) > len(self._ends) // 4:  # then each name is quicker asked
            return np.logical_or.reduceat(begins, self._starts)
        found = np.zeros(len(self._ends), bool)
        found[np.searchsorted(self._ends, np.flatnonzero(begins))] = True
        return found


class ListSnapshot:
    """All `rows` in the order of opening, as they stood. One entry speaks for each kind of row."""

    def __init__(self, register: RowRegistry, name_order: NameOrder) -> None:
        register.place_new_prints()
        self._register, self._name_order = register, name_order
        state, entry = register.outlook.case.state, register.entry
        prints, briefs = (
            one.summaries(state.size) for one in (state.every_print, register.outlook.briefs)
        )
        kinds = briefs["class"] + briefs["needs_review"] * np.uint8(REVIEW)
        kinds += prints["mirrored"] * np.uint8(MIRRORED)
        kinds[register.outlook.unseen.mask(state.size)] = HIDDEN
        numbers = np.flatnonzero(state.prints.numbers.mask(state.size))
        waiting = np.fromiter(register.waiting.values(), np.int64)
        refused = np.fromiter(register.refused.values(), np.int64)
        keys = np.concatenate([numbers, waiting, refused])
        ranks = np.concatenate(
            [
                (register.places * ROWS_PER_FILE + prints["index"])[numbers],
                -waiting * ROWS_PER_FILE,
                np.array([entry(key).rank for key in refused.tolist()], np.int64),
            ]
        )
        order = np.argsort(ranks, kind="stable")
        self.rows = PrintRows(register, keys[order], ranks[order])
        self._numbers = self.rows.keys.clip(0)  # no print has the number 0, so its row is blank
        self._kinds = kinds[self._numbers].astype(np.intp)
        self._confidence = briefs["confidence"][self._numbers]
        self._likenesses = self._sort_out()
        self._loose = np.flatnonzero(self.rows.keys < 0)  # the rows that are no print
        self._in_sight = self.where(lambda likeness: not likeness.hidden)

    def where(self, test: Callable[[RowKind], Any]) -> NDArray[Any]:
        """Each row's answer."""
        answers: NDArray[Any] = np.array([*map(test, self._likenesses)])[self._kinds]
        return answers

    def count(self, test: Callable[[RowKind], bool]) -> int:
        return int(np.count_nonzero(self.where(test)))

    def having(self, word: str) -> Mask:
        """Whether each row's name or text has a casefolded word."""
        found: Mask = self._searches[0].having(word).take(self._numbers)
        found[self._loose] = self._searches[1].having(word)
        found &= self._in_sight
        found |= self.where(lambda likeness: word in likeness.text)
        return found

    def by_name(self) -> RowKeys:
        state = self._register.outlook.case.state
        names = state.names.upto(state.size).take(self._numbers)
        names[self._loose] = self._loose_names()
        names[~self._in_sight] = UNNAMED.casefold()
        return self._name_order.ranks(names.tolist())

    def by_class(self) -> NDArray[Any]:
        words = sorted({likeness.class_words for likeness in self._likenesses})
        return self.where(lambda likeness: np.uint8(words.index(likeness.class_words)))

    def by_confidence(self) -> NDArray[Any]:
        return np.where(self.where(lambda likeness: likeness.has_brief), self._confidence, 0)

    @cached_property
    def _searches(self) -> tuple[NameSearch, NameSearch]:
        """Over every print of the case, and over the other rows."""
        state = self._register.outlook.case.state
        return NameSearch(state.names.joined(state.size)), NameSearch(
            join_texts(self._loose_names())
        )

    def _loose_names(self) -> list[str]:
        return [self._register.name(key) for key in self.rows.keys[self._loose].tolist()]

    def _sort_out(self) -> list[RowKind]:
        register, rows = self._register, self.rows
        odd = [key for key, entry in register.made.items() if entry.error or entry.edited]
        odd += (label.print_id for label in register.outlook.case.state.labels.set_aside())
        likenesses = [RowKind()] * COMMON
        for row in np.flatnonzero(np.isin(rows.keys, odd)).tolist() if odd else ():
            self._kinds[row], entry = len(likenesses), rows[row]
            self._confidence[row] = (entry.brief and entry.brief.confidence) or 0
            likenesses.append(RowKind.of(entry))
        examples = np.full(len(likenesses), -1)
        examples[self._kinds] = np.arange(len(rows))
        for kind in np.flatnonzero(examples[:COMMON] >= 0).tolist():
            likenesses[kind] = RowKind.of(rows[examples.item(kind)])
        return likenesses


ORDERS: dict[str, Callable[[ListSnapshot], NDArray[Any]] | None] = {
    "As opened": None,
    "By name": ListSnapshot.by_name,
    "By class": ListSnapshot.by_class,
    "Least sure first": ListSnapshot.by_confidence,
}


@dataclass(frozen=True)
class ListFilter:
    """`words` are casefolded, and `only` holds print ids."""

    words: tuple[str, ...] = ()
    review_only: bool = False
    order: str = "As opened"
    only: frozenset[int] | None = None

    def of(self, table: ListSnapshot) -> NDArray[np.intp]:
        """The table's rows to list."""
        admitted = table.where(lambda likeness: likeness.needs_review or not self.review_only)
        if self.only is not None:
            admitted &= np.isin(table.rows.keys, list(self.only))
        for word in self.words:
            admitted &= table.having(word)
        rows = np.flatnonzero(admitted)
        if key := ORDERS[self.order]:
            rows = rows[np.argsort(key(table)[rows], kind="stable")]
        # The order in which files were added can give a class away, so hidden prints go last.
        hidden = table.where(lambda likeness: likeness.hidden)[rows]
        return np.concatenate([rows[~hidden], rows[hidden]])
