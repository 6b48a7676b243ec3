"""Every label of a case, and which of them are in force."""

import bisect
import copy
from collections import defaultdict
from dataclasses import replace

from fingerclass_gui.domain.labels import Label, Level, Rater, Role
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.domain.regions import Region


class Labels:
    """`given` holds all that were ever given, by id. Later ones supersede, but never replace.

    A `lapsed` label was given on a mirror image or another finger, and counts for nothing.
    `origins` has, by print and then by id, the region that each was given on and its marks there.
    """

    def __init__(self) -> None:
        self.given: dict[str, Label] = {}
        self.withdrawn: set[str] = set()
        self.lapsed: set[str] = set()
        self.origins: defaultdict[int, dict[str, tuple[Region, tuple[Mark, ...]]]]
        self.origins = defaultdict(dict)
        self._standing: defaultdict[Rater, dict[int, tuple[Label, ...]]] = defaultdict(dict)

    def snapshot(self) -> "Labels":
        """A copy that another thread can read while labels go on being given."""
        still = copy.copy(self)
        still.given, still.withdrawn = dict(self.given), set(self.withdrawn)
        still.lapsed = set(self.lapsed)
        still._standing = defaultdict(dict, {r: dict(by) for r, by in self._standing.items()})
        return still

    def add(self, label: Label, region: Region, *, by_time: bool = False) -> None:
        """A label is the latest, unless it was made elsewhere and goes in `by_time`."""
        self.given[label.id] = label
        self.origins[label.print_id][label.id] = region, label.marks
        labels = self._standing[label.rater].get(label.print_id, ())
        at = bisect.bisect(labels, label.at, key=lambda each: each.at) if by_time else len(labels)
        self._standing[label.rater][label.print_id] = (*labels[:at], label, *labels[at:])

    def withdraw(self, label_id: str) -> None:
        label = self.given[label_id]
        self.withdrawn.add(label_id)
        standing = self._standing[label.rater]
        standing[label.print_id] = tuple(x for x in standing[label.print_id] if x is not label)

    def carry(self, label_id: str, marks: tuple[Mark, ...], *, counts: bool) -> None:
        """Take a label into its print's new frame."""
        old = self.given[label_id]
        new = self.given[label_id] = replace(old, marks=marks)
        standing = self._standing[old.rater]
        standing[old.print_id] = tuple(new if x is old else x for x in standing[old.print_id])
        (self.lapsed.discard if counts else self.lapsed.add)(label_id)

    def lapsed_on(self, print_id: int) -> int:
        """How many of a print's labels would stand, had it not been changed."""
        return len(self.lapsed.intersection(self.origins.get(print_id, ())) - self.withdrawn)

    def raters(self, role: Role) -> list[Rater]:
        """Those who have a label standing, in the order of their first."""
        return [r for r, by in self._standing.items() if r.role is role and any(by.values())]

    def latest(
        self, rater: Rater, print_id: int, level: Level = Level.BASIC, *, blind: bool = False
    ) -> Label | None:
        """A rater's last label for a print that answers at `level`, or their last blind one."""
        for label in reversed(self._standing.get(rater, {}).get(print_id, ())):
            if label.id in self.lapsed:
                continue
            if label.answer.gives(level) and not (blind and label.assisted):
                return label
        return None

    def of(self, rater: Rater, level: Level, *, blind: bool = False) -> dict[int, Label]:
        """`latest` for every print that has one."""
        return {
            print_id: label
            for print_id, labels in self._standing.get(rater, {}).items()
            for label in labels
            if label.answer.gives(level)
            and not (blind and label.assisted)
            and label.id not in self.lapsed
        }
