"""The confusion matrix with its totals, as a table model."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from fingerclass_gui.domain.labels import Level, in_words
from fingerclass_gui.evaluation import Evaluation, evaluate
from fingerclass_gui.report.wording import UNDEFINED, last_column, percent
from fingerclass_gui.ui.widgets import Index

Role = Qt.ItemDataRole


class MatrixModel(QAbstractTableModel):
    """The last row and column are totals. With `shares`, cells show their share of the row."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shares = False
        self._take(evaluate((), Level.PATTERN))

    def show_evaluation(self, evaluation: Evaluation) -> None:
        if evaluation.level is self.evaluation.level:  # the keyboard's place is kept
            self._take(evaluation)
            self.dataChanged.emit(self.index(0, 0), self.index(self.size, self.size + 1))
        else:
            self.beginResetModel()
            self._take(evaluation)
            self.endResetModel()

    def _take(self, evaluation: Evaluation) -> None:
        self.evaluation, self.size = evaluation, len(evaluation.classes)
        rows = np.column_stack([evaluation.matrix, evaluation.matrix.sum(axis=1)])
        self.counts: list[list[int]] = np.vstack([rows, rows.sum(axis=0)]).tolist()
        self._names = [*map(in_words, evaluation.classes), last_column(evaluation.level)]

    def rowCount(self, parent: Index | None = None) -> int:
        return self.size + 1

    def columnCount(self, parent: Index | None = None) -> int:
        return self.size + 2

    def cell(self, index: Index) -> tuple[int | None, int | None]:
        """The true and the predicted class's place. A total stands for every one, as None."""
        row, column = index.row(), index.column()
        return row if row < self.size else None, column if column <= self.size else None

    def count(self, index: Index) -> int:
        return self.counts[index.row()][index.column()]

    def share(self, index: Index) -> float | None:
        total = self.counts[index.row()][-1]
        return self.count(index) / total if total else None

    def title(self, index: Index) -> str:
        sides = zip(("Truth", "Predicted"), self.cell(index), strict=True)
        named = (f"{side}: {self._names[at]}" for side, at in sides if at is not None)
        return " · ".join(named) or "Every print counted"

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        count, share = self.count(index), self.share(index)
        as_share = self.cell(index)[1] is not None
        if role == Role.DisplayRole:
            if self.shares and as_share:
                return percent(share) if share else UNDEFINED if share is None else "0"
            return f"{count:,}"
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            of_row = f", {percent(share)} of the row" if count and as_share else ""
            return f"{self.title(index)}\n{count:,} print{'s' * (count != 1)}{of_row}"
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> str | None:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        last = self.size + (orientation == Qt.Orientation.Horizontal)
        return self._names[section] if section < last else "Total"
