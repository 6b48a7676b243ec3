"""The case's prints, filtered and sorted, as a Qt model."""

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt

from fingerclass_gui.session.arrangement import Arrangement
from fingerclass_gui.session.entries import Entry
from fingerclass_gui.session.register import Rows
from fingerclass_gui.session.roster import Roster
from fingerclass_gui.ui.widgets import Index, plain_tip


class PrintModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.roster: Roster | None = None
        self.arrangement = Arrangement()
        self.rows: Rows | tuple[()] = ()
        self._count = 0

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count

    def entry(self, row: int) -> Entry:
        assert self.rows
        entry: Entry = self.rows[row]
        return entry

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole:  # painted by the delegate; this is read aloud
            entry = self.entry(index.row())
            return f"{entry.name}: {entry.state}" + "".join(
                f", {note}" for note in (*entry.changes, *["needs review"] * entry.needs_review)
            )
        if role == Qt.ItemDataRole.ToolTipRole and not (entry := self.entry(index.row())).hidden:
            words = entry.brief.words if entry.brief else entry.error or entry.state
            return plain_tip(
                "\n".join(filter(None, (entry.file, entry.part, words, *entry.changes)))
            )
        return None

    def rearrange(self, pinned: Entry | None = None) -> None:
        """`pinned` keeps its row, so that correcting a print does not lose the examiner's place."""
        rows: Rows | tuple[()] = ()
        if self.roster:
            every, listed = self.roster.entries, self.arrangement.of(self.roster.table)
            row = self.index_of(pinned).row() if self.arrangement != Arrangement() else -1
            if pinned and row >= 0 and (own := every.find(pinned)) >= 0:
                listed = listed[listed != own]
                listed = np.insert(listed, min(row, len(listed)), own)
            rows = every[listed]
        old = self.rows
        if rows and old and rows.register is old.register and np.array_equal(rows.ranks, old.ranks):
            self.rows = rows
        elif rows or old:
            self.beginResetModel()
            self.rows, self._count = rows, len(rows)
            self.endResetModel()

    def index_of(self, entry: Entry | None) -> QModelIndex:
        return self.index(self.rows.find(entry) if entry and self.rows else -1)
