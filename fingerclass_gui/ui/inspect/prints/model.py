"""The case's prints, filtered and sorted, as a Qt model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt

from fingerclass_gui.formats.folders import natural_key
from fingerclass_gui.session.entries import Entry
from fingerclass_gui.session.roster import Roster
from fingerclass_gui.ui.widgets import Index, plain_tip

ORDERS: dict[str, Callable[[Entry], Any]] = {
    "As opened": lambda entry: 0,
    "By name": lambda entry: natural_key(entry.name),
    "By class": lambda entry: entry.brief.words if entry.brief else "~",
    "Least sure first": lambda entry: entry.brief.confidence or 0 if entry.brief else 0,
}


@dataclass(frozen=True)
class Arrangement:
    """Which prints are listed, and in what order. `only` holds print ids."""

    words: tuple[str, ...] = ()
    review_only: bool = False
    order: str = "As opened"
    only: frozenset[int] | None = None

    def admits(self, entry: Entry) -> bool:
        if self.review_only and not entry.needs_review:
            return False
        if self.only is not None and entry.print_id not in self.only:
            return False
        if not self.words:
            return True
        text = f"{entry.name} {entry.state} {'edited' * bool(entry.brief and entry.edited)}"
        text = " ".join((text, *entry.changes))
        return all(word in text.casefold() for word in self.words)


class PrintModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.roster: Roster | None = None
        self.arrangement = Arrangement()
        self.rows: list[Entry] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole:  # painted by the delegate; this is read aloud
            entry = self.rows[index.row()]
            return f"{entry.name}: {entry.state}" + "".join(
                f", {note}" for note in (*entry.changes, *["needs review"] * entry.needs_review)
            )
        if role == Qt.ItemDataRole.ToolTipRole and not (entry := self.rows[index.row()]).hidden:
            words = entry.brief.words if entry.brief else entry.error or entry.state
            return plain_tip(
                "\n".join(filter(None, (entry.file, entry.part, words, *entry.changes)))
            )
        return None

    def rearrange(self, pinned: Entry | None = None) -> None:
        """`pinned` keeps its row, so that correcting a print does not lose the examiner's place."""
        entries = self.roster.entries if self.roster else []
        # The order in which files were added can give a class away, so hidden prints go last.
        key = ORDERS[self.arrangement.order]
        rows = sorted(filter(self.arrangement.admits, entries), key=lambda e: (e.hidden, key(e)))
        if (
            pinned
            and self.arrangement != Arrangement()
            and pinned in self.rows
            and pinned in entries
        ):
            rows = [entry for entry in rows if entry is not pinned]
            rows.insert(self.rows.index(pinned), pinned)
        if rows != self.rows:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def index_of(self, entry: Entry | None) -> QModelIndex:
        return self.index(self.rows.index(entry)) if entry in self.rows else QModelIndex()
