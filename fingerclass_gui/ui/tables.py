"""REWRITE THIS DOCSTRING.

A plain table of words and figures.

A list of two-line rows. Only those in sight are worded, so its length costs nothing.
"""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
)

from fingerclass_gui.report.tables import ReportTable, format_table
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.widgets import ModelIndex, plain_tip

Align = Qt.AlignmentFlag

T = TypeVar("T")
_Align, _Role = Qt.AlignmentFlag, Qt.ItemDataRole
ELIDE = Qt.TextElideMode.ElideMiddle  # names and indexes differ at their ends


def _rule(painter: QPainter, rect: QRect) -> None:
    painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, QColor(theme.current().line))


class _RuledDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        size = super().sizeHint(option, index)
        return QSize(min(size.width() + 30, 320), size.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().paint(painter, option, index)
        _rule(painter, option.rect)


class _RuledHeader(QHeaderView):
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        model, role = self.model(), Qt.ItemDataRole.TextAlignmentRole
        painter.fillRect(rect, QColor(theme.current().panel))
        painter.setFont(theme.font(0.85, bold=True))
        painter.setPen(QColor(theme.current().muted))
        words, side = (model.headerData(section, self.orientation(), r) for r in (0, role))
        painter.drawText(rect.adjusted(3, 0, -3, 0), side, words.upper())
        _rule(painter, rect)


class FigureTableView(QTableWidget):
    """The first `texts` columns hold words, and the rest figures."""

    def __init__(self, name: str, texts: int = 1) -> None:
        super().__init__()
        self._texts = texts
        self.setAccessibleName(name)
        self.setHorizontalHeader(_RuledHeader(Qt.Orientation.Horizontal))
        self.setItemDelegate(_RuledDelegate(self))
        self.setFrameShape(QTableWidget.Shape.NoFrame)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        row = round(2.6 * self.fontMetrics().height())
        self.horizontalHeader().setFixedHeight(row)
        self.verticalHeader().setDefaultSectionSize(row)
        self.verticalHeader().hide()

    def show_table(self, table: ReportTable) -> None:
        rows, mode = format_table(table), QHeaderView.ResizeMode
        self.setRowCount(len(rows) - 1)
        self.setColumnCount(len(rows[0]))
        for column, cells in enumerate(zip(*rows, strict=True)):
            words = column < self._texts
            side = Align.AlignLeft if words else Align.AlignRight
            for row, cell in enumerate(cells):
                item = QTableWidgetItem(cell)
                item.setTextAlignment(side | Align.AlignVCenter)
                if row:
                    self.setItem(row - 1, column, item)
                else:
                    self.setHorizontalHeaderItem(column, item)
            fit = mode.ResizeToContents if words else mode.Stretch
            self.horizontalHeader().setSectionResizeMode(column, fit)


class TwoLineRow(NamedTuple):
    """`number` stands before the `title`, and `figure` after it."""

    title: str
    detail: str
    number: str = ""
    figure: str = ""

    def __str__(self) -> str:
        return " · ".join(filter(None, (self.number, self.title, self.detail, self.figure)))


class _TwoLineModel(QAbstractListModel):
    def __init__(self, parent: QObject, row: Callable[[int], TwoLineRow]) -> None:
        super().__init__(parent)
        self.row, self.count = row, 0

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return 0 if parent and parent.isValid() else self.count

    def data(self, index: ModelIndex, role: int = _Role.DisplayRole) -> str | None:
        if role == _Role.ToolTipRole:
            return plain_tip(str(self.row(index.row())))
        return str(self.row(index.row())) if role == _Role.DisplayRole else None


class _TwoLineDelegate(QStyledItemDelegate):
    def __init__(self, model: _TwoLineModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        row, colours, rect = self._model.row(index.row()), theme.current(), option.rect
        em = option.fontMetrics.height()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, QColor(colours.tint))
            painter.fillRect(rect.left(), rect.top(), 3, rect.height(), QColor(colours.accent))
        room = rect.adjusted(12, 5, -10, -5)
        lines = room.adjusted(round(1.7 * em) * bool(row.number), 0, 0, 0)
        title = lines.adjusted(0, 0, -3 * em * bool(row.figure), 0)
        for text, box, side, colour, font in (
            (row.number, room, _Align.AlignTop, colours.muted, theme.font()),
            (row.title, title, _Align.AlignTop, colours.text, theme.font(bold=True)),
            (row.figure, room, _Align.AlignTop | _Align.AlignRight, colours.text, theme.font()),
            (row.detail, lines, _Align.AlignBottom, colours.muted, theme.font(0.9)),
        ):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            short = painter.fontMetrics().elidedText(text, ELIDE, box.width())
            painter.drawText(box, side | Qt.TextFlag.TextSingleLine, short)
        painter.restore()


class TwoLineList(QTableView, Generic[T]):
    """A table of one column, since a QListView asks its model about every row to lay itself out."""

    chosen = Signal(object)  # the item that the user has moved to

    def __init__(self, name: str, word: Callable[[T], TwoLineRow]) -> None:
        super().__init__()
        self.items: Sequence[T] = ()
        self._model = _TwoLineModel(self, lambda at: word(self.items[at]))
        self.setModel(self._model)
        self.setItemDelegate(_TwoLineDelegate(self._model))
        self.setAccessibleName(name)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 12)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.selectionModel().selectionChanged.connect(self._selected)

    @property
    def selected(self) -> list[T]:
        spans = self.selectionModel().selection().toList()
        return [item for span in spans for item in self.items[span.top() : span.bottom() + 1]]

    def list_(self, items: Sequence[T]) -> None:
        self._model.beginResetModel()
        self.items, self._model.count = items, len(items)
        self._model.endResetModel()

    def step(self, by: int) -> None:
        if self.items:
            at = min(max(self.currentIndex().row() + by, 0), len(self.items) - 1)
            self.setCurrentIndex(self._model.index(at))

    def choose_none(self) -> None:
        self.clearSelection()
        self.setCurrentIndex(QModelIndex())

    def _selected(self) -> None:
        if len(selected := self.selected) == 1:
            self.chosen.emit(selected[0])
