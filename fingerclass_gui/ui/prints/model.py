"""The open prints, filtered and sorted, as a Qt model."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt

from fingerclass_gui.formats.folders import natural_key
from fingerclass_gui.session.entries import Entry, Summary
from fingerclass_gui.ui.widgets import Index, plain_tip

ORDERS: dict[str, Callable[[Entry], Any]] = {
    "As opened": lambda entry: 0,
    "By name": lambda entry: natural_key(entry.name),
    "By class": lambda entry: entry.verdict.words if entry.verdict else "~",
    "Least sure first": lambda entry: entry.verdict.confidence or 0 if entry.verdict else 0,
}


def state(entry: Entry) -> str:
    """An entry's class in words with its code, or what stands in its place."""
    if entry.verdict:
        secondary = entry.verdict.secondary
        return f"{secondary}  {secondary.pattern.words}" if secondary else "Unclassifiable"
    return "Cannot be read" if entry.result else "Not yet classified"


class PrintModel(QAbstractListModel):
    """`entries` are all the open prints, and `rows` those that are listed, in their order."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[Entry] = []
        self.files: dict[str, list[Entry]] = {}
        self.filled: set[str] = set()
        self._words: list[str] = []
        self._review_only = False
        self._order = next(iter(ORDERS))

    @property
    def entries(self) -> list[Entry]:
        return [entry for pages in self.files.values() for entry in pages]

    @property
    def depends_on_verdicts(self) -> bool:
        return bool(self._words) or self._review_only or self._order not in list(ORDERS)[:2]

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole:  # painted by the delegate; this is read aloud
            entry = self.rows[index.row()]
            return f"{entry.name}: {state(entry)}" + (", needs review" * entry.needs_review)
        if role == Qt.ItemDataRole.ToolTipRole:
            entry = self.rows[index.row()]
            words = entry.verdict.words if entry.verdict else entry.result and entry.result.error
            return plain_tip(f"{entry.file}\n{words or state(entry)}")
        return None

    def add(self, files: Iterable[str]) -> list[Entry]:
        """The first entry of each file. A file that is already open is not listed twice."""
        firsts = []
        for file in map(os.path.abspath, files):
            firsts.append(self.files.setdefault(file, [Entry(file)])[0])
            self.filled.discard(file)  # it may have changed, or been mended
        self.rearrange()
        return firsts

    def remove(self, unwanted: Callable[[Entry], bool]) -> None:
        self.files = {f: pages for f, pages in self.files.items() if not all(map(unwanted, pages))}
        self.filled &= self.files.keys()
        self.rearrange()

    def fill(self, file: str, summaries: Sequence[Summary]) -> None:
        """Take in what the background work found in a file."""
        if (pages := self.files.get(file)) is None:
            return
        self.filled.add(file)
        more = [Entry(file, index) for index in range(len(pages), len(summaries))]
        pages += more
        for entry in pages:
            summary = summaries[min(entry.index, len(summaries) - 1)]
            entry.result, entry.thumbnail = summary.result, summary.thumbnail
            if summary.edit == entry.history.current:
                entry.edited = summary.edited
        if more:
            self.rearrange()

    def forget_verdicts(self) -> None:
        """Drop every verdict, as when the settings change. Corrections are kept."""
        self.filled.clear()
        for entry in self.entries:
            entry.result = entry.edited = None

    def arrange(self, text: str, review_only: bool, order: str) -> None:
        self._words, self._review_only, self._order = text.casefold().split(), review_only, order
        self.rearrange()

    def rearrange(self) -> None:
        rows = sorted(filter(self._listed, self.entries), key=ORDERS[self._order])
        if rows != self.rows:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def index_of(self, entry: Entry | None) -> QModelIndex:
        return self.index(self.rows.index(entry)) if entry in self.rows else QModelIndex()

    def _listed(self, entry: Entry) -> bool:
        if self._review_only and not entry.needs_review:
            return False
        if not self._words:
            return True
        text = f"{entry.name} {state(entry)} {'edited' if entry.edited else ''}".casefold()
        return all(word in text for word in self._words)
