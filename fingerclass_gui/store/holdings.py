"""All that is known of a case. The rules that change it are in `state.py`."""

from functools import partial
from typing import Self

from fingerclass_gui.domain.cases import FingerCondition
from fingerclass_gui.domain.prints import Region
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.store import codecs, entries
from fingerclass_gui.store.history import Body
from fingerclass_gui.store.labels import Labels
from fingerclass_gui.store.listed import Listed
from fingerclass_gui.store.parts import Family, Parts
from fingerclass_gui.store.shelves import Keyed, Shelf


class Holdings:
    """Whatever grows with the case is in `parts`, and is read from the file when it is needed.

    Only what was made on a print's present cut is in `thumbnails` and `briefs`. `size` is the next
    print's number, and so the length of an array with a row for each.
    """

    def __init__(self, parts: Parts | None = None, facts: Body | None = None) -> None:
        self.parts = parts = parts or Parts()
        facts = facts or {}
        self.package: str | None = facts.get("package")  # its id, if this case is a blind package
        self.settings = entries.to_settings(facts["settings"]) if facts else Settings()
        self.size: int = facts.get("size", 1)
        self.every_print = parts.shelf("prints", codecs.PRINT)  # with those taken off the list
        self.prints = Listed(self.every_print, parts.column("listed", "<u4"))
        self.names = parts.texts("names")  # casefolded
        self.eldest = parts.column("eldest", "<u4")  # the first print of each one's original
        self.last_cut = parts.column("last cut", "<u4")  # the entry that cut each anew
        self.originals: Keyed[str, list[int]] = parts.keyed("originals")
        self.refused: Keyed[str, list[tuple[int, str]]]  # by original: record, and why
        self.refused = parts.keyed("refused", codecs.REFUSALS)
        self.unboxed = parts.ticks("unboxed")  # prints whose box was removed
        self.thumbnails: Shelf[str] = parts.shelf("thumbnails")
        self._thumbnails = parts.shelf("every thumbnail", codecs.THUMBNAILS)
        self.briefs = parts.family("briefs", partial(parts.shelf, codec=codecs.BRIEF))
        # By recipe, print and cut: the brief, and the hash of the whole record.
        self.verdicts = parts.family("verdicts", partial(parts.shelf, codec=codecs.VERDICTS))
        self.edits = parts.shelf("edits", codecs.EDIT)
        marked = facts.get("conditions", ())  # by subject's key and finger
        self.conditions = {(key, finger): FingerCondition(mark) for key, finger, mark in marked}
        self.labels = Labels(parts, facts.get("labels", {}))
        self.notes: Keyed[tuple[str, int], str] = parts.keyed("notes", keys=codecs.TUPLE)
        self.sessions = parts.shelf("sessions", codecs.SESSION)
        self.enlisted = parts.family("enlisted", parts.ticks)  # each session's prints
        self.ended: set[int] = set(facts.get("ended", ()))
        self.skips: Family[Shelf[int]] = parts.family("skips", parts.shelf)  # print: entry
        self.seen = parts.family("seen", parts.ticks)
        self.saw_labels = parts.family("saw labels", parts.ticks)
        # By what was looked at and by whom: the last such entry.
        self.reviews: dict[str, dict[str, int]] = facts.get("reviews", {})
        self.panel: list[str] | None = facts.get("panel")
        # The entries that are a ruling or a look at the figures, in order.
        self.round_ends: list[int] = list(facts.get("round_ends", ()))
        self.merged_notes: Keyed[str, bool] = parts.keyed("merged notes")
        self.shown = parts.family("shown", parts.ticks)  # seen since going blind
        self.uncovered = parts.family("uncovered", parts.ticks)
        self.packages: Keyed[str, list[int]] = parts.keyed("packages")
        self.packed: Keyed[str, list[Region]] = parts.keyed("packed", codecs.REGIONS)
        self.has_work: bool = facts.get("has_work", False)  # anything that a person decided
        self.revision = 0  # changes whenever a print does, or the list of them

    def facts(self) -> Body:
        """All that is not in a part."""
        return {
            "package": self.package,
            "settings": entries.from_settings(self.settings),
            "size": self.size,
            "conditions": [[*key, mark] for key, mark in self.conditions.items()],
            "labels": self.labels.facts(),
            "ended": sorted(self.ended),
            "reviews": {what: dict(by) for what, by in self.reviews.items()},
            "panel": self.panel,
            "round_ends": list(self.round_ends),
            "has_work": self.has_work,
        }

    def snapshot(self) -> Self:
        """A copy that another thread can read while entries go on being made."""
        return type(self)(self.parts.copy(), self.facts())
