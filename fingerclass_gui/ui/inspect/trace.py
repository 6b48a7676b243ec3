"""The rule tree, with the path that a verdict took picked out."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyleOptionViewItem

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.rules import Refusal
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.tables import ListModel, PaintingDelegate
from fingerclass_gui.ui.widgets import ModelIndex
from fingerclass_gui.viewmodels.rule_outline import OutlineRow

INDENT = 15
MARGIN = 16


class TraceView(QListView):
    """A list of rules. `pointed` gives the step under the pointer or the keyboard's focus."""

    pointed = Signal(object)  # a Step, or None

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._model = ListModel(_spoken, _tip)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self._model))
        self.setMouseTracking(True)
        self.setMinimumHeight(self.fontMetrics().height())
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerItem)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def rows(self) -> Sequence[OutlineRow]:
        return self._model.items

    def show_rows(self, rows: list[OutlineRow]) -> None:
        if rows == self.rows:
            return
        if [bool(row.figures) for row in rows] == [bool(row.figures) for row in self.rows]:
            self._model.items = rows  # the heights are the same, so no new layout is needed
            self.viewport().update()
        else:
            self._model.set_items(rows)
        self._show_last_step()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_last_step()

    def _show_last_step(self) -> None:
        """Scroll the last step to the foot, so that as much of the path shows as can."""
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


class _Delegate(PaintingDelegate):
    def __init__(self, model: ListModel[OutlineRow]) -> None:
        super().__init__(model, self._paint)
        self._model = model

    def _paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        _paint(painter, option, self._model.items[index.row()])

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        lines = 2 if self._model.items[index.row()].figures else 1
        return QSize(0, lines * option.fontMetrics.height() + 5)


def _paint(painter: QPainter, option: QStyleOptionViewItem, row: OutlineRow) -> None:
    colours, rect, line = theme.current(), option.rect, option.fontMetrics.height()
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

    first = rect.adjusted(left + 11, 2, -10, 0)
    second, right = first.adjusted(0, line + 1, 0, 0), Qt.AlignmentFlag.AlignRight
    font, colour = theme.font(bold=bool(row.step)), colours.text if row.step else colours.muted
    theme.paint_text(painter, first, row.condition, colour, font, Qt.TextFlag.TextWordWrap)
    if row.step:
        colour = colours.warning if isinstance(row.leaf, Refusal) else colours.accent
    theme.paint_text(painter, first, _leaf_words(row), colour, font, right)
    if row.step and (row.figures or not row.leaf):
        free = second if row.leaf else first
        theme.paint_text(painter, free, row.origin, colours.muted, theme.font(0.9), right)
    elide = Qt.TextElideMode.ElideRight
    theme.paint_text(painter, second, row.figures, colours.text, theme.font(0.95), elide=elide)


def _spoken(row: OutlineRow) -> str:
    parts = "Taken" if row.step else "Not taken", row.condition, row.figures, _leaf_words(row)
    return ": ".join(filter(None, parts))


def _tip(row: OutlineRow) -> str:
    question = f"{row.question} ({row.origin})" if row.origin else row.question
    if isinstance(row.leaf, Secondary):
        return f"{question}\n{row.leaf} {row.leaf.words}"
    ending = row.leaf.reason if isinstance(row.leaf, Refusal) else _leaf_words(row)
    return f"{question}\n{ending}".strip()


def _leaf_words(row: OutlineRow) -> str:
    if isinstance(row.leaf, Secondary):
        return f"{row.leaf.pattern.words}  {row.leaf}"
    if isinstance(row.leaf, Pattern):
        return row.leaf.words
    return "Unclassifiable" if row.leaf else ""
