"""The whole rule tree, with the path taken picked out. Pointing at a step names it."""

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.rules import Refusal
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.widgets import ModelIndex, plain_tip
from fingerclass_gui.viewmodels.rule_outline import OutlineRow

INDENT = 15
MARGIN = 16


def _leaf_words(row: OutlineRow) -> str:
    if isinstance(row.leaf, Secondary):
        return f"{row.leaf.pattern.words}  {row.leaf}"
    if isinstance(row.leaf, Pattern):
        return row.leaf.words
    return "Unclassifiable" if row.leaf else ""


def _tip(row: OutlineRow) -> str:
    question = f"{row.question} ({row.origin})" if row.origin else row.question
    if isinstance(row.leaf, Secondary):
        return f"{question}\n{row.leaf} {row.leaf.words}"
    ending = row.leaf.reason if isinstance(row.leaf, Refusal) else _leaf_words(row)
    return f"{question}\n{ending}".strip()


class _Model(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.rows: list[OutlineRow] = []

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.rows)

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:  # painted by the delegate; this is read aloud
            parts = ("Taken" if row.step else "Not taken", row.condition, row.figures)
            return ": ".join(filter(None, (*parts, _leaf_words(row))))
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(_tip(row))
        return None


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        line = option.fontMetrics.height()
        return QSize(0, line + 5 + (line if self._model.rows[index.row()].figures else 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        row, colours, rect = self._model.rows[index.row()], theme.current(), option.rect
        line = option.fontMetrics.height()
        painter.save()
        if row.step:
            painter.fillRect(rect, QColor(colours.tint))
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.setPen(QColor(colours.accent if row.step else colours.line))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        painter.setPen(QColor(colours.line))
        for level in range(row.depth):
            x = MARGIN + level * INDENT
            painter.drawLine(x, rect.top(), x, rect.bottom())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        left = MARGIN + row.depth * INDENT
        painter.setPen(QPen(QColor(colours.accent if row.step else colours.muted), 1))
        painter.setBrush(QColor(colours.accent if row.step else colours.panel))
        radius = 3.5 if row.step else 2.5
        painter.drawEllipse(QPointF(left + 0.5, rect.top() + 3 + line / 2), radius, radius)

        text = rect.adjusted(left + 11, 2, -10, 0)
        painter.setFont(theme.font(bold=bool(row.step)))
        painter.setPen(QColor(colours.text if row.step else colours.muted))
        painter.drawText(text, row.condition)
        if row.leaf:
            reached = colours.warning if isinstance(row.leaf, Refusal) else colours.accent
            painter.setPen(QColor(reached if row.step else colours.muted))
            painter.drawText(text, Qt.AlignmentFlag.AlignRight, _leaf_words(row))
        if row.step and (row.figures or not row.leaf):
            painter.setFont(theme.font(0.9))
            painter.setPen(QColor(colours.muted))
            free = text.adjusted(0, line + 1 if row.leaf else 0, 0, 0)
            painter.drawText(free, Qt.AlignmentFlag.AlignRight, row.origin)
        painter.setFont(theme.font(0.95))
        painter.setPen(QColor(colours.text))
        figures = painter.fontMetrics().elidedText(
            row.figures, Qt.TextElideMode.ElideRight, text.width()
        )
        painter.drawText(text.adjusted(0, line + 1, 0, 0), figures)
        painter.restore()


class TraceView(QListView):
    pointed = Signal(object)  # a Step, or None

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self._model))
        self.setMouseTracking(True)
        self.setMinimumHeight(self.fontMetrics().height())
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerItem)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def rows(self) -> list[OutlineRow]:
        return self._model.rows

    def show_rows(self, rows: list[OutlineRow]) -> None:
        if rows == self.rows:
            return
        if [bool(row.figures) for row in rows] == [bool(row.figures) for row in self.rows]:
            self._model.rows = rows
            self.viewport().update()
        else:
            self._model.beginResetModel()
            self._model.rows = rows
            self._model.endResetModel()
        self._show_last_step()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_last_step()

    def _show_last_step(self) -> None:
        """At the foot, so that as much of the path shows as can."""
        if taken := [number for number, row in enumerate(self.rows) if row.step]:
            self.scrollTo(self._model.index(taken[-1]), QListView.ScrollHint.PositionAtBottom)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point(self.indexAt(event.position().toPoint()))

    def currentChanged(self, current: ModelIndex, previous: ModelIndex) -> None:
        super().currentChanged(current, previous)
        if self.hasFocus():
            self._point(current)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._point(QModelIndex())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._point(QModelIndex())

    def _point(self, index: ModelIndex) -> None:
        self.pointed.emit(self.rows[index.row()].step if index.isValid() else None)
