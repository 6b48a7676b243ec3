"""A column with a row for each print and few distinct values, such as each print's class.

Logic is written plainly for one value, runs once for each distinct value, and is spread over the
rows by numpy. That keeps a list or a matrix of 100,000 prints quick.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

T = TypeVar("T", covariant=True)
U = TypeVar("U")
RowMask = NDArray[np.bool_]  # whether each row is among those meant


@dataclass(frozen=True, eq=False)
class Categorical(Generic[T]):
    """Row `n` holds `values[codes[n]]`. A value may be repeated, or be in no row."""

    values: Sequence[T]
    codes: NDArray[np.intp]

    @staticmethod
    def of(rows: Iterable[U]) -> "Categorical[U]":
        """A column of these rows, each with a value of its own."""
        values = list(rows)
        return Categorical(values, np.arange(len(values)))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> T:
        return self.values[self.codes.item(row)]

    def map(self, function: Callable[[T], U]) -> "Categorical[U]":
        return Categorical([function(value) for value in self.values], self.codes)

    def array(self, function: Callable[[T], Any], dtype: DTypeLike = bool) -> NDArray[Any]:
        """The function of each row's value."""
        return np.array([function(value) for value in self.values], dtype)[self.codes]

    def take(self, rows: NDArray[Any]) -> "Categorical[T]":
        """The rows that a mask or an array of indices picks, with only the values that they use."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        values = [self.values[code] for code in np.flatnonzero(used).tolist()]
        return Categorical(values, (np.cumsum(used) - 1)[codes])

    def counts(self) -> list[tuple[T, int]]:
        """Each value that is in a row, with its number of rows, in the order of first rows."""
        codes, first, counts = np.unique(self.codes, return_index=True, return_counts=True)
        return [(self.values[codes.item(at)], counts.item(at)) for at in np.argsort(first).tolist()]


def zip_columns(size: int, columns: Sequence[Categorical[Any]]) -> Categorical[tuple[Any, ...]]:
    """A column of `size` rows, each a tuple of that row's value in every one of the columns."""
    values: list[tuple[Any, ...]] = [()]
    codes = np.zeros(size, np.intp)
    for column in columns:
        width = len(column.values)
        pairs, codes = np.unique(codes * width + column.codes, return_inverse=True)
        values = [(*values[pair // width], column.values[pair % width]) for pair in pairs.tolist()]
    return Categorical(values, codes)
