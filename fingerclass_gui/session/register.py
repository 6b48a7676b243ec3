"""Which rows a print list has. An `Entry` is made only for a row that is asked for."""

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.casework.intake import Added
from fingerclass_gui.session.entries import Entry, Outlook

Keys = NDArray[np.int64]


class Register:
    """A row's key is its print's number, or is negative for a file or a refused record.

    `waiting` has the keys of the files not yet in the case, and `places` each print's place.
    """

    def __init__(self, outlook: Outlook) -> None:
        self.outlook, state = outlook, outlook.case.state
        self.places: Keys = state.eldest.upto(state.size).astype(np.int64)
        self.waiting: dict[str, int] = {}
        self.refused: dict[tuple[str, int], int] = {}
        self.made: dict[int, Entry] = {}
        self._files: dict[int, str] = {}
        self._names: dict[int, str] = {}
        self._next_place = itertools.count(state.size).__next__

    def entry(self, key: int) -> Entry:
        if key not in self.made and key < 0:
            self.made[key] = Entry(self.outlook, -key, opened=self._files[key])
        elif key not in self.made:
            self.place_new_prints()
            index = self.outlook.case.state.every_print.summaries(key + 1)["index"].item(key)
            self.made[key] = Entry(self.outlook, self.places.item(key), index, key)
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

    def is_waiting(self, entry: Entry) -> bool:
        return entry.refused is None and self.waiting.get(entry.opened) == -entry.place

    def drop(self, entry: Entry) -> None:
        """Take a file or a refused record off the list."""
        if self.is_waiting(entry):
            del self.waiting[entry.opened]
        elif entry.refused is not None:
            self.refused.pop((entry.opened, entry.refused), None)

    def admit(self, entry: Entry, added: Added) -> Entry:
        """A waiting file is now in the case. Return the entry that stands for it."""
        del self.waiting[entry.opened]
        for record, reason in added.refused:
            key = self.refused.setdefault((entry.opened, record), -self._next_place())
            row = Entry(self.outlook, entry.place, opened=entry.opened, refused=record)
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


class Rows(Sequence[Entry]):
    """Some of a register's rows, with the `Entry.rank` of each."""

    def __init__(self, register: Register, keys: Keys, ranks: Keys) -> None:
        self.register, self.keys, self.ranks = register, keys, ranks

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, int):
            return self.register.entry(self.keys.item(at))
        return Rows(self.register, self.keys[at], self.ranks[at])

    def __iter__(self) -> Iterator[Entry]:
        return map(self.register.entry, self.keys.tolist())

    def __contains__(self, entry: object) -> bool:
        return isinstance(entry, Entry) and self.find(entry) >= 0

    @property
    def print_ids(self) -> list[int]:
        return self.keys[self.keys > 0].tolist()  # type: ignore[no-any-return]

    def find(self, entry: Entry) -> int:
        """Its row, or -1."""
        found = np.flatnonzero(self.ranks == entry.rank)
        return int(found[0]) if len(found) else -1
