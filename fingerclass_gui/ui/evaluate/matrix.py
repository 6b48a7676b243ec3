"""The confusion matrix as a heat map: blue where the two sides agree, orange where they do not."""

import math

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from fingerclass_gui.evaluation import Evaluation
from fingerclass_gui.report.wording import column_heads
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.evaluate.matrix_model import MatrixModel
from fingerclass_gui.ui.widgets import Index

Align, State = Qt.AlignmentFlag, QStyle.StateFlag
AXIS = 26  # room for an axis's name, in pixels
# The colours of right and wrong at their deepest, chosen so that one text colour reads on each.
HEAT = {theme.LIGHT: ("#5aa5f5", "#f59a3c"), theme.DARK: ("#1c68c4", "#a85508")}


class _Cells(QStyledItemDelegate):
    def __init__(self, model: MatrixModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colours = self._model, theme.current()
        (row, column), count = model.cell(index), model.count(index)
        total, box = None in (row, column), QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not total:
            heat = QColor(HEAT[colours][row != column] if count else colours.window)
            if count:  # the root keeps a rare mistake visible
                heat.setAlphaF(0.12 + 0.88 * math.sqrt(model.share(index) or 0))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(heat)
            painter.drawRoundedRect(box, 4, 4)
        focused = option.state & State.State_HasFocus
        if focused or (count and option.state & State.State_MouseOver):
            painter.setPen(QPen(QColor(colours.text), 2 if focused else 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 4, 4)
        scale = 1.0 if model.size > 5 else 1.25
        painter.setFont(theme.font(scale, bold=bool(count) and (total or row == column)))
        painter.setPen(QColor(colours.text if count else colours.muted))
        painter.drawText(box, Align.AlignCenter, index.data())
        painter.restore()


class _Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, model: MatrixModel) -> None:
        super().__init__(orientation)
        self._model, self._across = model, orientation == Qt.Orientation.Horizontal
        self.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def _words(self, section: int) -> str:
        heads = column_heads(self._model.evaluation.level)
        if self._across and section < len(heads) and self._model.size > 5:
            return "\n".join(heads[section])
        return self._model.headerData(section, self.orientation()) or ""

    def sizeHint(self) -> QSize:
        metrics = QFontMetrics(theme.font())
        sizes = [metrics.size(0, self._words(section)) for section in range(self.count())]
        if self._across:
            return QSize(0, AXIS + max((size.height() for size in sizes), default=0) + 4)
        return QSize(AXIS + max((size.width() for size in sizes), default=0) + 12, 0)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        painter.fillRect(rect, QColor(theme.current().panel))
        painter.setPen(QColor(theme.current().text))
        painter.setFont(theme.font(0.92 if self._across and self._model.size > 5 else 1))
        if self._across:
            room, side = rect.adjusted(0, 0, 0, -4), Align.AlignHCenter | Align.AlignBottom
        else:
            room, side = rect.adjusted(0, 0, -8, 0), Align.AlignRight | Align.AlignVCenter
        painter.drawText(room, side, self._words(section))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setFont(theme.font(0.85, bold=True))
            painter.setPen(QColor(theme.current().muted))
            if not self._across:
                painter.rotate(-90)
                painter.translate(-self.length(), 0)
            name = "PREDICTED" if self._across else "TRUTH"
            painter.drawText(QRect(0, 0, self.length(), AXIS - 6), Align.AlignCenter, name)


class MatrixView(QTableView):
    prints_chosen = Signal(list, str)  # the keys of a cell's prints, and its title

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Confusion matrix: rows are the truth")
        self.cells = MatrixModel(self)
        self.setModel(self.cells)
        self.setItemDelegate(_Cells(self.cells))
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self.cells))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self.cells))
        self.setStyleSheet("QTableCornerButton::section { border: none; background: transparent; }")
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.clicked.connect(self._choose)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self.cells.show_evaluation(evaluation)
        self.updateGeometries()

    def show_shares(self, shares: bool) -> None:
        self.cells.shares = shares
        self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        index, shape = self.indexAt(event.position().toPoint()), Qt.CursorShape
        opens = index.isValid() and self.cells.count(index)
        self.viewport().setCursor(shape.PointingHandCursor if opens else shape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _choose(self, index: Index) -> None:
        if index.isValid() and self.cells.count(index):
            keys = self.cells.evaluation.keys_in(*self.cells.cell(index))
            self.prints_chosen.emit(keys, self.cells.title(index))
