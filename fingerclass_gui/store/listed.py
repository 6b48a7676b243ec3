"""The prints that are on a case's list."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.cases import CasePrint
from fingerclass_gui.store.columns import Column, Mask, Numbers


class Listed(Mapping[int, CasePrint]):
    """In the order in which they came onto it. `since` has the entry that put each there."""

    def __init__(self, every_print: Mapping[int, CasePrint], since: Column) -> None:
        self._every_print, self._since = every_print, since
        self.numbers = Numbers(lambda: since.array)

    def __contains__(self, number: object) -> bool:
        return number in self.numbers

    def __getitem__(self, number: int) -> CasePrint:
        if number not in self.numbers:
            raise KeyError(number)
        return self._every_print[number]

    def __iter__(self) -> Iterator[int]:
        return _in_order(self._since.array)

    def __len__(self) -> int:
        return len(self.numbers)

    def among(self, wanted: Mask) -> list[CasePrint]:
        """Those that are wanted, in order. No other is read."""
        return [self._every_print[n] for n in _in_order(self._since.upto(len(wanted)) * wanted)]

    def put_on(self, number: int, seq: int) -> None:
        if number not in self.numbers:
            self._since.put(self._every_print[number].id, seq)

    def take_off(self, number: int) -> None:
        self._since.put(self[number].id, 0)


def _in_order(since: NDArray[np.uint32]) -> Iterator[int]:
    numbers = np.flatnonzero(since)
    yield from numbers[np.argsort(since[numbers], kind="stable")].tolist()
