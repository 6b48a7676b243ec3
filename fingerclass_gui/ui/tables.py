"""Tables and lists: a table of figures, a list of two-line rows, and the parts that lists share."""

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

from fingerclass_gui.ui import theme
from fingerclass_gui.ui.theme import paint_text
from fingerclass_gui.ui.widgets import ModelIndex, plain_tip

T = TypeVar("T")

_Align, _Role = Qt.AlignmentFlag, Qt.ItemDataRole
PaintCell = Callable[[QPainter, QStyleOptionViewItem, ModelIndex], None]


class ListModel(QAbstractListModel, Generic[T]):
    """A model of `items`. `text` words one for screen readers, and `tip` for its tooltip."""

    def __init__(self, text: Callable[[T], str], tip: Callable[[T], str]) -> None:
        super().__init__()
        self.items: Sequence[T] = ()
        self._text, self._tip = text, tip

    def set_items(self, items: Sequence[T]) -> None:
        self.beginResetModel()
        self.items = items
        self.endResetModel()

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.items)

    def data(self, index: ModelIndex, role: int = _Role.DisplayRole) -> str | None:
        if role == _Role.ToolTipRole:
            return plain_tip(self._tip(self.items[index.row()]))
        return self._text(self.items[index.row()]) if role == _Role.DisplayRole else None


class PaintingDelegate(QStyledItemDelegate):
    """Paints each cell with a function, and restores the painter's state afterwards."""

    def __init__(self, parent: QObject, paint_cell: PaintCell) -> None:
        super().__init__(parent)
        self._paint_cell = paint_cell

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        painter.save()
        self._paint_cell(painter, option, index)
        painter.restore()


class LongListView(QTableView):
    """A list as a table of one column: a QListView would ask its model about every row."""

    def __init__(self, name: str, model: QAbstractListModel) -> None:
        super().__init__(showGrid=False)
        self.setModel(model)
        self.setItemDelegate(PaintingDelegate(self, self.paint_row))
        self.setAccessibleName(name)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()

    @property
    def selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection().toList()
        return [row for span in spans for row in range(span.top(), span.bottom() + 1)]

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        """Paint a row's background. Subclasses go on to paint its contents."""
        colours, rect = theme.current(), option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, QColor(colours.tint))
            painter.fillRect(rect.left(), rect.top(), 3, rect.height(), QColor(colours.accent))


class TwoLineRow(NamedTuple):
    """A title over a line of detail. `number` stands before the title, and `figure` after it."""

    title: str
    detail: str
    number: str = ""
    figure: str = ""

    def __str__(self) -> str:
        return " · ".join(filter(None, (self.number, self.title, self.detail, self.figure)))


class TwoLineList(LongListView, Generic[T]):
    """A list whose items `row_of` words. Only those in sight are, so its length costs nothing."""

    chosen = Signal(object)  # the item that the user has moved to

    def __init__(self, name: str, row_of: Callable[[T], TwoLineRow]) -> None:
        def text(item: T) -> str:
            return str(row_of(item))

        self._model, self._row_of = ListModel(text, text), row_of
        super().__init__(name, self._model)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 12)
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    @property
    def items(self) -> Sequence[T]:
        return self._model.items

    @property
    def selected(self) -> list[T]:
        return [self.items[row] for row in self.selected_rows]

    def set_items(self, items: Sequence[T]) -> None:
        self._model.set_items(items)

    def step(self, by: int) -> None:
        if self.items:
            at = min(max(self.currentIndex().row() + by, 0), len(self.items) - 1)
            self.setCurrentIndex(self._model.index(at))

    def choose_none(self) -> None:
        self.clearSelection()
        self.setCurrentIndex(QModelIndex())

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().paint_row(painter, option, index)
        row, colours = self._row_of(self.items[index.row()]), theme.current()
        em, room = option.fontMetrics.height(), option.rect.adjusted(12, 5, -10, -5)
        lines = room.adjusted(round(1.7 * em), 0, 0, 0) if row.number else room
        title = lines.adjusted(0, 0, -3 * em, 0) if row.figure else lines
        elide = Qt.TextElideMode.ElideMiddle  # names and indexes differ at their ends
        for text, box, side, colour, font in (
            (row.number, room, _Align.AlignTop, colours.muted, theme.font()),
            (row.title, title, _Align.AlignTop, colours.text, theme.font(bold=True)),
            (row.figure, room, _Align.AlignTop | _Align.AlignRight, colours.text, theme.font()),
            (row.detail, lines, _Align.AlignBottom, colours.muted, theme.font(0.9)),
        ):
            paint_text(painter, box, text, colour, font, side | Qt.TextFlag.TextSingleLine, elide)

    def _selection_changed(self) -> None:
        if len(selected := self.selected) == 1:
            self.chosen.emit(selected[0])


class FigureTableView(QTableWidget):
    """A read-only table. Its first `text_columns` hold words, and the rest figures."""

    def __init__(self, name: str, text_columns: int = 1) -> None:
        super().__init__()
        self._text_columns = text_columns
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

    def show_table(self, rows: Sequence[Sequence[str]]) -> None:
        """Show these rows, the first of which holds the headings."""
        mode = QHeaderView.ResizeMode
        self.setRowCount(len(rows) - 1)
        self.setColumnCount(len(rows[0]))
        for column, cells in enumerate(zip(*rows, strict=True)):
            words = column < self._text_columns
            side = _Align.AlignLeft if words else _Align.AlignRight
            for row, cell in enumerate(cells):
                item = QTableWidgetItem(cell)
                item.setTextAlignment(side | _Align.AlignVCenter)
                if row:
                    self.setItem(row - 1, column, item)
                else:
                    self.setHorizontalHeaderItem(column, item)
            fit = mode.ResizeToContents if words else mode.Stretch
            self.horizontalHeader().setSectionResizeMode(column, fit)


class _RuledDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        size = super().sizeHint(option, index)
        return QSize(min(size.width() + 30, 320), size.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().paint(painter, option, index)
        _underline(painter, option.rect)


class _RuledHeader(QHeaderView):
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        model, role = self.model(), Qt.ItemDataRole.TextAlignmentRole
        painter.fillRect(rect, QColor(theme.current().panel))
        words, side = (model.headerData(section, self.orientation(), r) for r in (0, role))
        room, font = rect.adjusted(3, 0, -3, 0), theme.font(0.85, bold=True)
        paint_text(painter, room, words.upper(), theme.current().muted, font, side)
        _underline(painter, rect)


def _underline(painter: QPainter, rect: QRect) -> None:
    painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, QColor(theme.current().line))
