"""A print list as arrays, so that counting, filtering and sorting it make no entry for each row."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.session.entries import PLACE, UNNAMED, Entry
from fingerclass_gui.session.names import NameOrder, NameSearch
from fingerclass_gui.session.register import Keys, Register, Rows
from fingerclass_gui.store.columns import Mask, join_texts

# A row's kind is its class and three flags. Each row that is like no other has a kind beyond these.
REVIEW, MIRRORED, HIDDEN, COMMON = 32, 64, 128, 256


class Likeness(NamedTuple):
    """What the rows of one kind have in common. `text` is what a filter finds beside the name."""

    hidden: bool = False
    needs_review: bool = False
    unclassified: bool = False
    has_brief: bool = False
    class_words: str = "~"
    text: str = ""

    @classmethod
    def of(cls, entry: Entry) -> "Likeness":
        brief, name = entry.brief, UNNAMED * entry.hidden
        text = " ".join(
            (name, entry.state, "edited" * bool(brief and entry.edited), *entry.changes)
        )
        flags = entry.hidden, entry.needs_review, not brief and not entry.error, bool(brief)
        return cls(*flags, brief.words if brief else "~", text.casefold())


class Table:
    """All `rows` in the order of opening, as they stood. One entry speaks for each kind of row."""

    def __init__(self, register: Register, name_order: NameOrder) -> None:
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
                (register.places * PLACE + prints["index"])[numbers],
                -waiting * PLACE,
                np.array([entry(key).rank for key in refused.tolist()], np.int64),
            ]
        )
        order = np.argsort(ranks, kind="stable")
        self.rows = Rows(register, keys[order], ranks[order])
        self._numbers = self.rows.keys.clip(0)  # no print has the number 0, so its row is blank
        self._kinds = kinds[self._numbers].astype(np.intp)
        self._confidence = briefs["confidence"][self._numbers]
        self._likenesses = self._sort_out()
        self._loose = np.flatnonzero(self.rows.keys < 0)  # the rows that are no print
        self._in_sight = self.where(lambda likeness: not likeness.hidden)

    def where(self, test: Callable[[Likeness], Any]) -> NDArray[Any]:
        """Each row's answer."""
        answers: NDArray[Any] = np.array([*map(test, self._likenesses)])[self._kinds]
        return answers

    def count(self, test: Callable[[Likeness], bool]) -> int:
        return int(np.count_nonzero(self.where(test)))

    def having(self, word: str) -> Mask:
        """Whether each row's name or text has a casefolded word."""
        found: Mask = self._searches[0].having(word).take(self._numbers)
        found[self._loose] = self._searches[1].having(word)
        found &= self._in_sight
        found |= self.where(lambda likeness: word in likeness.text)
        return found

    def by_name(self) -> Keys:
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

    def _sort_out(self) -> list[Likeness]:
        register, rows = self._register, self.rows
        odd = [key for key, entry in register.made.items() if entry.error or entry.edited]
        odd += (label.print_id for label in register.outlook.case.state.labels.set_aside())
        likenesses = [Likeness()] * COMMON
        for row in np.flatnonzero(np.isin(rows.keys, odd)).tolist() if odd else ():
            self._kinds[row], entry = len(likenesses), rows[row]
            self._confidence[row] = (entry.brief and entry.brief.confidence) or 0
            likenesses.append(Likeness.of(entry))
        examples = np.full(len(likenesses), -1)
        examples[self._kinds] = np.arange(len(rows))
        for kind in np.flatnonzero(examples[:COMMON] >= 0).tolist():
            likenesses[kind] = Likeness.of(rows[examples.item(kind)])
        return likenesses
