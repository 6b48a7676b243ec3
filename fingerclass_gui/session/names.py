"""Searching and ordering the names of a long list."""

import bisect

import numpy as np

from fingerclass_gui.formats.folders import natural_key
from fingerclass_gui.session.register import Keys
from fingerclass_gui.store.columns import Mask, join_texts

FEW = 500  # new names, which are quicker put in their places than sorted with the rest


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


class NameOrder:
    """Names in their natural order. It lasts from table to table, since sorting them is slow."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._ranks: dict[str, int] = {}

    def ranks(self, names: list[str]) -> Keys:
        if new := [name for name in dict.fromkeys(names) if name not in self._ranks]:
            if len(new) > FEW:
                self._names = sorted(self._names + new, key=natural_key)
            else:
                for name in new:
                    bisect.insort(self._names, name, key=natural_key)
            self._ranks = dict(zip(self._names, range(len(self._names)), strict=True))
        return np.fromiter(map(self._ranks.__getitem__, names), np.int64, len(names))
