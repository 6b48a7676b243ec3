"""Mappings that a checkpoint keeps a value at a time, and that read only what is asked for."""

import copy
import json
import threading
import zlib
from collections.abc import Callable, Hashable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from numpy.typing import NDArray

from fingerclass_gui.store.columns import INTEGERS, Column, Fetch, Numbers, is_sound, seal

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
BUCKETS = 8192  # of a `Keyed`: a few dozen keys each in the largest cases
UNSEALED = 1  # stands for the seal of a value that is not stored yet

_to_json = json.JSONEncoder(separators=(",", ":")).encode


def _as_it_is(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Codec(Generic[V]):
    """A value as JSON and back. `fields` are what its `summary` puts in the shelf's column."""

    write: Callable[[V], Any] = _as_it_is
    read: Callable[[Any], V] = _as_it_is
    fields: dict[str, str] = field(default_factory=dict)
    summary: Callable[[V], tuple[object, ...]] = lambda _: ()


class Shelf(MutableMapping[int, V]):
    """By number, in order. A value is never None, and is replaced rather than changed.

    Any thread may read while one writes. A stored value is read before it is replaced, so a copy
    can go on sharing all that was stored when the case was opened.
    """

    def __init__(self, codec: Codec[V], fetch: Fetch, seals: dict[int, int]) -> None:
        self.seals, self._codec, self._fetch = seals, codec, fetch
        self._column = Column([("seal", "<u4"), *codec.fields.items()], fetch, seals)
        self._records: dict[int, bytes] = {}
        self._stored: dict[int, V] = {}
        self._changed: dict[int, V | None] = {}
        self._unsaved: set[int] = set()
        self._length: int | None = None
        self._mutex = threading.Lock()

    @property
    def numbers(self) -> Numbers:
        return Numbers(lambda: self._column.array["seal"])

    def summaries(self, size: int) -> NDArray[Any]:
        """The codec's fields for the numbers below `size`, which are zero where none is held."""
        return self._column.upto(size)

    def get(self, key: int, default: Any = None) -> Any:
        if key in self._changed:
            value = self._changed[key]
        elif (value := self._stored.get(key)) is None:
            value = self._read(key)
        return default if value is None else value

    def __getitem__(self, key: int) -> V:
        value: V | None = self.get(key)
        if value is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: object) -> bool:
        return bool(self._seal(key))

    def __iter__(self) -> Iterator[int]:
        return iter(self.numbers)

    def __len__(self) -> int:
        with self._mutex:
            if self._length is None:
                self._length = len(self.numbers)
            return self._length

    def __setitem__(self, key: int, value: V) -> None:
        self._change(key, value, (UNSEALED, *self._codec.summary(value)))

    def __delitem__(self, key: int) -> None:
        self._change(key, None, 0)

    def changes(self) -> Iterator[tuple[int, bytes | None]]:
        """The records that differ from the stored ones; None for one that is gone."""
        for key in sorted(self._unsaved):
            value = self._changed[key]
            data = None if value is None else _to_json(self._codec.write(value)).encode()
            self._column.array["seal"][key] = seal(key, data) if data else 0
            yield key, data
        yield from self._column.changes()

    def saved(self) -> None:
        self._unsaved.clear()
        self._column.saved()

    def copy(self) -> Self:
        other = copy.copy(self)
        other._column, other._changed = self._column.copy(), dict(self._changed)
        return other

    def _change(self, key: int, value: V | None, row: object) -> None:
        grown = (value is not None) - (self.get(key) is not None)
        with self._mutex:
            self._length = None if self._length is None else self._length + grown
            self._column.put(key, row)
            self._changed[key] = value
        self._unsaved.add(key)

    def _seal(self, key: object) -> int:
        rows = self._column.array
        return rows.item(key)[0] if isinstance(key, INTEGERS) and 0 <= key < len(rows) else 0

    def _read(self, key: int) -> V | None:
        with self._mutex:
            if key in self._changed or not (sealed := self._seal(key)):
                return self._changed.get(key)
            if key not in self._stored:
                if not is_sound(self._records.get(key), key, sealed):
                    self._records |= self._fetch(int(key), sealed)
                data = self._records.pop(key)
                self._stored[key] = self._codec.read(json.loads(data.decode()))
            return self._stored[key]


class Keyed(MutableMapping[K, V]):
    """By any key that JSON can hold, in no order. It lies on a shelf of buckets."""

    def __init__(self, buckets: Shelf[dict[K, V]]) -> None:
        self._buckets = buckets

    def __getitem__(self, key: K) -> V:
        return self._bucket(key)[1][key]

    def __setitem__(self, key: K, value: V) -> None:
        number, bucket = self._bucket(key)
        self._buckets[number] = {**bucket, key: value}

    def __delitem__(self, key: K) -> None:
        number, bucket = self._bucket(key)
        self._buckets[number] = {other: bucket[other] for other in bucket if other != key}

    def __iter__(self) -> Iterator[K]:
        return (key for bucket in self._buckets.values() for key in bucket)

    def __len__(self) -> int:
        return sum(map(len, self._buckets.values()))

    def _bucket(self, key: K) -> tuple[int, Mapping[K, V]]:
        number = zlib.crc32(_to_json(key).encode()) % BUCKETS
        return number, self._buckets.get(number, {})


def pairs(keys: Codec[K], values: Codec[V]) -> Codec[dict[K, V]]:
    return Codec(
        lambda held: [[keys.write(key), values.write(value)] for key, value in held.items()],
        lambda stored: {keys.read(key): values.read(value) for key, value in stored},
    )
