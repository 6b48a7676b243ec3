"""Every label of a case, and which of them are in force."""

import bisect
from collections import defaultdict

from fingerclass_gui.domain.labels import Label, Level, Rater, Role


class Labels:
    """`given` holds all that were ever given, by id. Later ones supersede, but never replace."""

    def __init__(self) -> None:
        self.given: dict[str, Label] = {}
        self.withdrawn: set[str] = set()
        self._standing: defaultdict[Rater, dict[int, list[Label]]] = defaultdict(dict)

    def add(self, label: Label, *, by_time: bool = False) -> None:
        """A label is the latest, unless it was made elsewhere and goes in `by_time`."""
        self.given[label.id] = label
        labels = self._standing[label.rater].setdefault(label.print_id, [])
        place = bisect.bisect(labels, label.at, key=lambda each: each.at)
        labels.insert(place if by_time else len(labels), label)

    def withdraw(self, label_id: str) -> None:
        label = self.given[label_id]
        self.withdrawn.add(label_id)
        self._standing[label.rater][label.print_id].remove(label)

    def raters(self, role: Role) -> list[Rater]:
        """Those who have a label standing, in the order of their first."""
        return [r for r, by in self._standing.items() if r.role is role and any(by.values())]

    def latest(
        self, rater: Rater, print_id: int, level: Level = Level.BASIC, *, blind: bool = False
    ) -> Label | None:
        """A rater's last label for a print that answers at `level`, or their last blind one."""
        for label in reversed(self._standing.get(rater, {}).get(print_id, ())):
            if label.answer.level.gives(level) and not (blind and label.assisted):
                return label
        return None

    def of(self, rater: Rater, level: Level, *, blind: bool = False) -> dict[int, Label]:
        """`latest` for every print that has one."""
        found = (self.latest(rater, n, level, blind=blind) for n in self._standing.get(rater, ()))
        return {label.print_id: label for label in found if label}
