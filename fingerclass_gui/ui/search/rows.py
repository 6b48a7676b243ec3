"""A list of two-line rows. Only those in sight are worded, so its length costs nothing."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from fingerclass_gui.ui import theme
from fingerclass_gui.ui.widgets import Index, plain_tip

T = TypeVar("T")
Align, Role = Qt.AlignmentFlag, Qt.ItemDataRole
ELIDE = Qt.TextElideMode.ElideMiddle  # names and indexes differ at their ends


class Row(NamedTuple):
    """`number` stands before the `title`, and `figure` after it."""

    title: str
    detail: str
    number: str = ""
    figure: str = ""

    def __str__(self) -> str:
        return " · ".join(filter(None, (self.number, self.title, self.detail, self.figure)))


class _Model(QAbstractListModel):
    def __init__(self, parent: QObject, row: Callable[[int], Row]) -> None:
        super().__init__(parent)
        self.row, self.count = row, 0

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else self.count

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role == Role.ToolTipRole:
            return plain_tip(str(self.row(index.row())))
        return str(self.row(index.row())) if role == Role.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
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
            (row.number, room, Align.AlignTop, colours.muted, theme.font()),
            (row.title, title, Align.AlignTop, colours.text, theme.font(bold=True)),
            (row.figure, room, Align.AlignTop | Align.AlignRight, colours.text, theme.font()),
            (row.detail, lines, Align.AlignBottom, colours.muted, theme.font(0.9)),
        ):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            short = painter.fontMetrics().elidedText(text, ELIDE, box.width())
            painter.drawText(box, side | Qt.TextFlag.TextSingleLine, short)
        painter.restore()


class Rows(QTableView, Generic[T]):
    """A table of one column, since a QListView asks its model about every row to lay itself out."""

    chosen = Signal(object)  # the item that the user has moved to

    def __init__(self, name: str, word: Callable[[T], Row]) -> None:
        super().__init__()
        self.items: Sequence[T] = ()
        self._model = _Model(self, lambda at: word(self.items[at]))
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self._model))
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
