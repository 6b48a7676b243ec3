"""Every label of a case, and which of them are in force."""

import bisect
import operator
from collections.abc import Iterator, KeysView, Mapping
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from fingerclass_gui.domain.labels import Label, Level, Rater, Role
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.domain.prints import Region
from fingerclass_gui.store import codecs
from fingerclass_gui.store.columns import Mask
from fingerclass_gui.store.history import Body
from fingerclass_gui.store.parts import Family, Parts
from fingerclass_gui.store.shelves import Codec, Keyed, Shelf

_BITS = {level: 1 << place for place, level in enumerate(Level)}
# A rater's labels for a print, the latest last: each one's serial number, and the levels at which
# it counts, as bits.
_Standing = list[list[int]]
_STANDING: Codec[_Standing] = Codec(
    fields={"levels": "<u2"},
    summary=lambda standing: (reduce(operator.or_, (levels for _, levels in standing)),),
)


class Given(Mapping[str, Label]):
    """By id, in the order of giving."""

    def __init__(self, parts: Parts) -> None:
        self.by_serial = parts.shelf("labels", codecs.LABEL)
        self.serials: Keyed[str, int] = parts.keyed("label ids")

    def __getitem__(self, label_id: str) -> Label:
        return self.by_serial[self.serials[label_id]]

    def __iter__(self) -> Iterator[str]:
        return (label.id for label in self.by_serial.values())

    def __len__(self) -> int:
        return len(self.by_serial)

    def values(self) -> Any:
        return self.by_serial.values()


class Labels:
    """`given` holds all that were ever given, by id. Later ones supersede, but never replace.

    A `lapsed` label was given on a mirror image or another finger, and counts for nothing.
    `origins` has, by print and then by id, the region that each was given on and its marks there.
    `last_examined` is the entry in which an examiner or adjudicator last gave one.
    """

    def __init__(self, parts: Parts, facts: Body) -> None:
        self.given = Given(parts)
        self.lapsed: set[str] = set(facts.get("lapsed", ()))
        self.last_examined: int = facts.get("last_examined", 0)
        self.origins: Shelf[dict[str, tuple[Region, tuple[Mark, ...]]]]
        self.origins = parts.shelf("origins", codecs.ORIGINS)
        self._count: int = facts.get("count", 0)
        self._withdrawn: Keyed[str, bool] = parts.keyed("withdrawn")
        self._first: Family[Shelf[int]] = parts.family("first labels", parts.shelf)
        self._standing = parts.family("standing", partial(parts.shelf, codec=_STANDING))

    def facts(self) -> Body:
        """All that is not in a part."""
        lapsed = sorted(self.lapsed)
        return {"lapsed": lapsed, "last_examined": self.last_examined, "count": self._count}

    @property
    def withdrawn(self) -> KeysView[str]:
        return self._withdrawn.keys()

    def add(self, label: Label, region: Region, *, by_time: bool = False) -> None:
        """A label is the latest, unless it was made elsewhere and goes in `by_time`."""
        self._count = serial = self._count + 1
        labels, number = self.given.by_serial, label.print_id
        labels[serial], self.given.serials[label.id] = label, serial
        self.origins[number] = {**self.origins.get(number, {}), label.id: (region, label.marks)}
        if label.rater.role is not Role.IMPORT:
            self.last_examined = label.entry
            self._first.enrolled(_key(label.rater)).setdefault(number, label.entry)
        serials = self._serials(label)
        at = bisect.bisect(serials, label.at, key=lambda n: labels[n].at) if by_time else None
        serials.insert(len(serials) if at is None else at, serial)
        self._stand(label, serials)

    def withdraw(self, label_id: str) -> None:
        label, serial = self.given[label_id], self.given.serials[label_id]
        self._withdrawn[label_id] = True
        self._stand(label, [other for other in self._serials(label) if other != serial])

    def annotate(self, label_id: str, note: str) -> None:
        self.given.by_serial[self.given.serials[label_id]] = replace(
            self.given[label_id], note=note
        )

    def first_entry(self, rater: Rater, print_id: int) -> int | None:
        """The entry in which a rater first labelled a print, even if that was withdrawn."""
        first: int | None = self._first[_key(rater)].get(print_id)
        return first

    def carry(self, label_id: str, marks: tuple[Mark, ...], *, counts: bool) -> None:
        """Take a label into its print's new frame."""
        label = replace(self.given[label_id], marks=marks)
        self.given.by_serial[self.given.serials[label_id]] = label
        (self.lapsed.discard if counts else self.lapsed.add)(label_id)
        self._stand(label, self._serials(label))

    def set_aside(self) -> list[Label]:
        """The labels that would stand, had their prints not been changed."""
        return [self.given[one] for one in self.lapsed if one not in self._withdrawn]

    def lapsed_on(self, print_id: int) -> int:
        """How many of those a print has."""
        own = self.origins.get(print_id, ()) if self.lapsed else ()
        return sum(one in self.lapsed and one not in self._withdrawn for one in own)

    def raters(self, role: Role) -> list[Rater]:
        """Those who have a label standing, in the order of their first."""
        keys = (key.partition(" ") for key, by in self._standing.items() if by)
        return [Rater(role, name) for theirs, _, name in keys if theirs == role]

    def answered(self, rater: Rater, level: Level, size: int) -> Mask:
        """Whether each print below `size` has a `latest`. No label is read for this."""
        answered: Mask = self._standing[_key(rater)].summaries(size)["levels"] & _BITS[level] > 0
        return answered

    def latest(
        self, rater: Rater, print_id: int, level: Level = Level.BASIC, *, blind: bool = False
    ) -> Label | None:
        """A rater's last label for a print that answers at `level`, or their last blind one."""
        return self._last(self._standing[_key(rater)].get(print_id, []), level, blind)

    def of(self, rater: Rater, level: Level, *, blind: bool = False) -> dict[int, Label]:
        """`latest` for every print that has one."""
        every = self._standing[_key(rater)].items()
        return {n: label for n, standing in every if (label := self._last(standing, level, blind))}

    def _last(self, standing: _Standing, level: Level, blind: bool) -> Label | None:
        for serial, levels in reversed(standing):
            if levels & _BITS[level]:
                label = self.given.by_serial[serial]
                if not (blind and label.assisted):
                    return label
        return None

    def _serials(self, like: Label) -> list[int]:
        return [serial for serial, _ in self._standing[_key(like.rater)].get(like.print_id, ())]

    def _stand(self, like: Label, serials: list[int]) -> None:
        """Say which labels stand for the rater and the print of this one."""
        shelf = self._standing.enrolled(_key(like.rater))
        if serials:
            shelf[like.print_id] = [[n, self._levels(self.given.by_serial[n])] for n in serials]
        else:
            shelf.pop(like.print_id, None)

    def _levels(self, label: Label) -> int:
        gives = label.answer.gives
        return 0 if label.id in self.lapsed else sum(b for at, b in _BITS.items() if gives(at))


def _key(rater: Rater) -> str:
    return f"{rater.role} {rater.name}"
