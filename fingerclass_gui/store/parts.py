"""The named columns and shelves that a state is made of, as a checkpoint sees them."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from numpy.typing import DTypeLike

from fingerclass_gui.store.columns import Column, Fetch, Texts, Ticks
from fingerclass_gui.store.history import Body, digest
from fingerclass_gui.store.shelves import Codec, K, Keyed, Shelf, V, pairs

P = TypeVar("P")
Part = TypeVar("Part", bound=Column | Shelf[Any])
Record = tuple[str, int, bytes | None]  # a part's code, a key, and None if that is gone
PLAIN: Codec[Any] = Codec()


class Parts:
    """Empty ones, or those of an `outline`, whose records `fetch` gives by code, key and seal."""

    def __init__(
        self,
        outline: Body | None = None,
        fetch: Callable[[str, int, int], dict[int, bytes]] = lambda *_: {},
    ) -> None:
        outline = outline or {"seals": {}, "rolls": {}}
        self._seals, self._fetch = outline["seals"], fetch
        self._rolls = {family: dict.fromkeys(keys) for family, keys in outline["rolls"].items()}
        self._made: dict[str, Any] = {}

    def column(self, name: str, dtype: DTypeLike) -> Column:
        return self._part(name, partial(Column, dtype))

    def texts(self, name: str) -> Texts:
        return self._part(name, Texts)

    def ticks(self, name: str) -> Ticks:
        return Ticks(self.column(name, bool))

    def shelf(self, name: str, codec: Codec[V] = PLAIN) -> Shelf[V]:
        return self._part(name, partial(Shelf, codec))

    def keyed(self, name: str, values: Codec[V] = PLAIN, keys: Codec[K] = PLAIN) -> Keyed[K, V]:
        return Keyed(self.shelf(name, pairs(keys, values)))

    def family(self, name: str, make: Callable[[str], P]) -> "Family[P]":
        return Family(self._rolls.setdefault(name, {}), lambda key: make(f"{name} {key}"))

    def changes(self) -> Iterator[Record]:
        for code, part in list(self._made.items()):
            yield from ((code, key, data) for key, data in part.changes())

    def outline(self) -> Body:
        """What vouches for every record, once the `changes` have been taken."""
        made = list(self._made.items())
        return {
            "seals": {code: sorted(part.seals.items()) for code, part in made if part.seals},
            "rolls": {family: list(roll) for family, roll in self._rolls.items()},
        }

    def saved(self) -> None:
        for part in list(self._made.values()):
            part.saved()

    def copy(self) -> "Parts":
        """For reading only. It does not follow later changes."""
        other = Parts(self.outline(), self._fetch)
        other._made = {code: part.copy() for code, part in list(self._made.items())}
        return other

    def _part(self, name: str, make: Callable[[Fetch, dict[int, int]], Part]) -> Part:
        code = digest(json.dumps(name).encode())[:12]  # a name may be long, and hold any text
        new = make(partial(self._fetch, code), dict(self._seals.get(code, ())))
        part: Part = self._made.setdefault(code, new)
        return part


class Family(Mapping[str, P]):
    """A part for each examiner, say. Any key gives one, but only an `enrolled` one may be changed.

    It lists those that were enrolled, in that order.
    """

    def __init__(self, roll: dict[str, None], make: Callable[[str], P]) -> None:
        self._roll, self._make = roll, make
        self._members = {key: make(key) for key in roll}

    def enrolled(self, key: str) -> P:
        self._roll[key] = None
        return self[key]

    def __getitem__(self, key: str) -> P:
        if key not in self._members:
            self._members[key] = self._make(key)
        return self._members[key]

    def __contains__(self, key: object) -> bool:
        return key in self._roll

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._roll))

    def __len__(self) -> int:
        return len(self._roll)
