"""A plain table of words and figures."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from fingerclass_gui.report.tables import Table, worded
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.widgets import Index

Align = Qt.AlignmentFlag


def _rule(painter: QPainter, rect: QRect) -> None:
    painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, QColor(theme.current().line))


class _Ruled(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size = super().sizeHint(option, index)
        return QSize(min(size.width() + 30, 320), size.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        _rule(painter, option.rect)


class _Header(QHeaderView):
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        model, role = self.model(), Qt.ItemDataRole.TextAlignmentRole
        painter.fillRect(rect, QColor(theme.current().panel))
        painter.setFont(theme.font(0.85, bold=True))
        painter.setPen(QColor(theme.current().muted))
        words, side = (model.headerData(section, self.orientation(), r) for r in (0, role))
        painter.drawText(rect.adjusted(3, 0, -3, 0), side, words.upper())
        _rule(painter, rect)


class TableView(QTableWidget):
    """The first `texts` columns hold words, and the rest figures."""

    def __init__(self, name: str, texts: int = 1) -> None:
        super().__init__()
        self._texts = texts
        self.setAccessibleName(name)
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal))
        self.setItemDelegate(_Ruled(self))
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

    def show_table(self, table: Table) -> None:
        rows, mode = worded(table), QHeaderView.ResizeMode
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
