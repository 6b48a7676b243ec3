"""Arrays with a row for each print, which a checkpoint keeps in chunks and reads when asked."""

import copy
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Set
from typing import Any, Self, TypeGuard

import numpy as np
from numpy.typing import DTypeLike, NDArray

CHUNK = 2048  # rows: a change rewrites some tens of kilobytes
MOST_ROWS = 1 << 26  # far beyond any case, so that a senseless number asks for no memory
INTEGERS = int, np.integer
Mask = NDArray[np.bool_]
# Stored records by key: at least the one asked for, which has the seal given.
Fetch = Callable[[int, int], dict[int, bytes]]


def seal(key: int, data: bytes) -> int:
    """A record's checksum, which is never 0."""
    return zlib.crc32(data, key) or 1


def is_sound(data: bytes | None, key: int, sealed: int) -> TypeGuard[bytes]:
    return bool(data and seal(key, data) == sealed)


class Column:
    """Rows that were never set are zero. `seals` are those of the stored chunks, by key.

    Chunks have negative keys, which leaves the others to a shelf's values.
    """

    def __init__(self, dtype: DTypeLike, fetch: Fetch, seals: dict[int, int]) -> None:
        self.seals, self._dtype, self._fetch = seals, np.dtype(dtype), fetch
        self._array: NDArray[Any] | None = None
        self._unsaved: set[int] = set()
        self._mutex = threading.Lock()

    @property
    def array(self) -> NDArray[Any]:
        if self._array is None:
            with self._mutex:
                if self._array is None:
                    self._array = self._read()
        return self._array

    def upto(self, size: int) -> NDArray[Any]:
        """Exactly so many rows, which must not be changed."""
        return _sized(self.array, size)

    def put(self, row: int, value: object) -> None:
        if not 0 <= row < MOST_ROWS:
            raise ValueError(f"There can be no row {row}.")
        if row >= len(array := self.array):
            array = self._array = _sized(array, 2 * CHUNK * (row // CHUNK + 1))
        array[row] = value
        self._unsaved.add(~(row // CHUNK))

    def changes(self) -> Iterator[tuple[int, bytes | None]]:
        """The records that differ from the stored ones. This brings `seals` up to date."""
        for key in self._unsaved:
            data = self._pack(self.array[~key * CHUNK :][:CHUNK])
            self.seals[key] = seal(key, data)
            yield key, data

    def saved(self) -> None:
        self._unsaved.clear()

    def copy(self) -> Self:
        other = copy.copy(self)
        other._array = self.array.copy()
        return other

    def _read(self) -> NDArray[Any]:
        array = np.zeros(-min(self.seals, default=0) * CHUNK, self._dtype)
        for key, data in self._stored().items():
            self._unpack(data, array[~key * CHUNK :][:CHUNK])
        return array

    def _stored(self) -> dict[int, bytes]:
        found: dict[int, bytes] = {}
        for key, sealed in self.seals.items():
            if not is_sound(found.get(key), key, sealed):
                found[key] = (fetched := self._fetch(key, sealed))[key]
                found = fetched | found
        return {key: found[key] for key in self.seals}

    def _pack(self, rows: NDArray[Any]) -> bytes:
        return rows.tobytes()

    def _unpack(self, data: bytes, rows: NDArray[Any]) -> None:
        rows.view(np.uint8)[:] = np.frombuffer(data, np.uint8)


class Texts(Column):
    """A column of strings, which must hold no zero character."""

    def __init__(self, fetch: Fetch, seals: dict[int, int]) -> None:
        super().__init__(object, fetch, seals)

    def joined(self, size: int) -> bytes:
        """At least so many rows, as `join_texts` gives them. Stored ones are not taken apart."""
        with self._mutex:
            if self._array is None:
                stored = self._stored()
                return b"".join(stored.get(~n, bytes(CHUNK)) for n in range(size // CHUNK + 1))
        return self._pack(self.upto(size))

    def _pack(self, rows: NDArray[Any]) -> bytes:
        return join_texts([text or "" for text in rows.tolist()])

    def _unpack(self, data: bytes, rows: NDArray[Any]) -> None:
        rows[:] = data.decode(errors="surrogatepass").split("\0")[:-1]


def join_texts(texts: list[str]) -> bytes:
    """In UTF-8, each ended by a zero. A file's name need not be Unicode."""
    return "\0".join([*texts, ""]).encode(errors="surrogatepass")


class Numbers(Set[int]):
    """The numbers at which an array is not zero. Combining it with a set gives a plain set."""

    def __init__(self, rows: Callable[[], NDArray[Any]]) -> None:
        self._rows = rows

    def __contains__(self, number: object) -> bool:
        rows = self._rows()
        return bool(isinstance(number, INTEGERS) and 0 <= number < len(rows) and rows[number])

    def __iter__(self) -> Iterator[int]:
        return iter(np.flatnonzero(self._rows()).tolist())

    def __len__(self) -> int:
        return int(np.count_nonzero(self._rows()))

    def mask(self, size: int) -> Mask:
        return _sized(self._rows(), size).astype(bool)

    @classmethod
    def _from_iterable(cls, numbers: Iterable[Any]) -> set[Any]:
        return set(numbers)


class Ticks(Numbers):
    """A set of numbers that is kept in a column."""

    def __init__(self, column: Column) -> None:
        super().__init__(lambda: column.array)
        self._column = column

    def add(self, *numbers: int) -> None:
        for number in numbers:
            self._column.put(number, True)

    def discard(self, *numbers: int) -> None:
        for number in filter(self.__contains__, numbers):
            self._column.put(number, False)


def _sized(array: NDArray[Any], size: int) -> NDArray[Any]:
    if size <= len(array):
        return array[:size]
    return np.concatenate([array, np.zeros(size - len(array), array.dtype)])
