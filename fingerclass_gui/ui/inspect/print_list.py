"""REWRITE THIS DOCSTRING.

The print list with its filter, its order, and the progress of filling it.

Which print the list goes to when it is narrowed, added to, or loses one.

The case's prints, filtered and sorted, as a Qt model.

The widget of the print list.

How a print is drawn in the list: thumbnail, name, class, flags and the examiner's label.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QRect,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPixmap, QPixmapCache, QTransform
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from fingerclass_gui.case.verdicts import THUMBNAIL_SIZE
from fingerclass_gui.domain.cases import print_name
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import class_words
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.tasks import PacedJobQueue
from fingerclass_gui.ui.widgets import ModelIndex, TextLabel, plain_tip
from fingerclass_gui.viewmodels.list_jobs import PrintList
from fingerclass_gui.viewmodels.print_list import (
    ORDERS,
    ROWS_PER_FILE,
    ListFilter,
    PrintRow,
    PrintRows,
)

REFRESH_MS = 200  # results arrive far faster than anyone reads them

_ENDS = QTableView.CursorAction.MoveHome, QTableView.CursorAction.MoveEnd

THUMBNAIL_SIDE = THUMBNAIL_SIZE // 2


class PrintListPanel(QWidget):
    chosen = Signal(object)  # an Entry, or None

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.model = PrintListModel(self)
        self.filler = PacedJobQueue(self)
        self._only: frozenset[int] | None = None
        self.current: PrintRow | None = None
        self._make_widgets()
        self._lay_out()
        self._refresher = QTimer(self, singleShot=True, interval=REFRESH_MS)
        self._refresher.timeout.connect(self.refresh)
        self.show_all.clicked.connect(lambda: self.narrow_to(None, ""))
        self.filter.textChanged.connect(self._arrange)
        self.review_only.toggled.connect(self._arrange)
        self.order.currentIndexChanged.connect(self._arrange)
        self.view.selectionModel().currentChanged.connect(self._current_changed)
        self.model.modelReset.connect(self._after_reset)
        self.filler.progressed.connect(self._progressed)
        self._progressed(0, 0)

    @property
    def selected(self) -> list[PrintRow]:
        spans = self.view.selectionModel().selection().toList()
        return [self.model.entry(n) for span in spans for n in range(span.top(), span.bottom() + 1)]

    def choose(self, entry: PrintRow | None) -> None:
        if entry is not self.current:
            self.current = entry
            self._reselect()
            self.chosen.emit(entry)

    def step(self, by: int) -> None:
        """Choose the next or an earlier print."""
        if rows := self.model.rows:
            self.choose(rows[min(max(self.view.currentIndex().row() + by, 0), len(rows) - 1)])

    def narrow_to(self, print_ids: frozenset[int] | None, title: str) -> None:
        """List only these prints, whatever the filter was, or all of them again."""
        self._only = print_ids
        self.scope.say(title)
        self.show_all.setVisible(print_ids is not None)
        self.filter.clear()
        self.review_only.setChecked(False)
        self._arrange()

    def refresh(self) -> None:
        self._refresher.stop()
        if self.model.roster:
            self.model.roster.sync()
        self.model.rearrange(self.current)
        self.view.viewport().update()
        self._show_count()

    def refresh_soon(self) -> None:
        if self.isVisible() and not self._refresher.isActive():
            self.view.viewport().update()
            self._refresher.start()

    def _make_widgets(self) -> None:
        self.filter = QLineEdit(placeholderText="Filter by name or class", clearButtonEnabled=True)
        self.filter.setObjectName("filter")
        self.filter.setAcceptDrops(False)
        self.review_only = QCheckBox("To review")
        self.order = QComboBox()
        self.order.addItems(list(ORDERS))
        self.view = PrintListView(self.model)
        self.scope, self.show_all = TextLabel(tone="accent"), QPushButton("List All Prints")
        self.scope.setWordWrap(True)
        self.passed_over = TextLabel(tone="warning")  # about the folders that were last opened
        self.passed_over.setWordWrap(True)
        self.count = TextLabel(tone="muted")
        self.progress = QProgressBar(textVisible=False)
        self.stop = QToolButton()
        for widget, name in (
            (self.filter, "List only the prints whose name or class has these words"),
            (self.review_only, "List only the prints that need review"),
            (self.order, "The order of the list"),
            (self.progress, "Progress of classifying"),
        ):
            widget.setToolTip(name)
            widget.setAccessibleName(name)

    def _lay_out(self) -> None:
        top = QGridLayout()
        top.setContentsMargins(10, 8, 10, 6)
        top.setSpacing(6)
        top.addWidget(self.filter, 0, 0, 1, 2)
        top.addWidget(self.review_only, 1, 0)
        top.addWidget(self.order, 1, 1)
        for row, widget in enumerate((self.passed_over, self.scope, self.show_all), 2):
            top.addWidget(widget, row, 0, 1, 2)
            widget.hide()
        bottom = QHBoxLayout()
        bottom.setContentsMargins(10, 6, 6, 6)
        bottom.setSpacing(8)
        bottom.addWidget(self.count)
        bottom.addWidget(self.progress, 1)
        bottom.addWidget(self.stop)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(self.view, 1)
        layout.addLayout(bottom)

    def _arrange(self) -> None:
        words, order = tuple(self.filter.text().casefold().split()), self.order.currentText()
        self.model.arrangement = ListFilter(words, self.review_only.isChecked(), order, self._only)
        self.model.rearrange()
        self._show_count()

    def _current_changed(self, index: QModelIndex) -> None:
        if index.isValid():
            self.choose(self.model.entry(index.row()))

    def _reselect(self) -> None:
        # A clicked row is current already, and Ctrl or Shift may have kept others selected.
        if (index := self.model.index_of(self.current)) != self.view.currentIndex():
            alone = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.view.selectionModel().setCurrentIndex(index, alone)

    def _after_reset(self) -> None:
        # Rows come and go while the list fills, which must not scroll it under the examiner.
        self.view.setAutoScroll(False)
        self._reselect()
        self.view.setAutoScroll(True)

    def _progressed(self, done: int, total: int) -> None:
        self.progress.setVisible(done < total)
        self.stop.setVisible(done < total)
        if done < total:
            self.progress.setRange(0, total)
            self.progress.setValue(done)
            self.count.setText(f"{done:,} of {total:,}")
            self.refresh_soon()
        elif self.isVisible():  # or else showing it will
            self.refresh()

    def _show_count(self) -> None:
        if self.filler.busy:
            return
        roster = self.model.roster
        every, listed = len(roster.entries) if roster else 0, len(self.model.rows)
        words = f"{every:,} print{'' if every == 1 else 's'}"
        if listed < every or not roster:
            words = f"{listed:,} of {words}" if roster else words
        elif hidden := roster.table.count(lambda rows: rows.hidden):
            words += f", {hidden:,} hidden"
        elif waiting := roster.table.count(lambda rows: rows.unclassified):
            words += f", {waiting:,} not classified"
        elif doubtful := roster.table.count(lambda rows: rows.needs_review):
            words += f", {doubtful:,} to review"
        if roster and roster.duplicates:
            words += f"\nDuplicates, kept once: {len(roster.duplicates):,}"
        self.count.setText(words)


def go_to(prints: PrintListPanel, print_id: int) -> None:
    prints.refresh()
    prints.narrow_to(None, "")
    roster = prints.model.roster
    listed = roster and print_id in roster.case.prints
    prints.choose(roster.register.entry(print_id) if roster and listed else None)


def show_only(prints: PrintListPanel, print_ids: Sequence[int], title: str) -> None:
    prints.refresh()
    prints.narrow_to(frozenset(print_ids), title)
    prints.choose(next(iter(prints.model.rows), None))


def remove_current(prints: PrintListPanel) -> None:
    roster, row = prints.model.roster, prints.view.currentIndex().row()
    if roster and prints.current:
        roster.remove(prints.current)
        prints.refresh()
        rows = prints.model.rows
        prints.choose(rows[min(max(row, 0), len(rows) - 1)] if rows else None)


def replace_if_gone(prints: PrintListPanel) -> bool:
    """If the chosen print is no more, go to another of its file. Returns whether it was so."""
    roster, current = prints.model.roster, prints.current
    if not roster or not current or current in roster.entries:
        return False
    kin = roster.entries[roster.entries.ranks // ROWS_PER_FILE == current.place]
    prints.choose(next((entry for entry in kin if entry.print_id), None))
    return True


class PrintListModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.roster: PrintList | None = None
        self.arrangement = ListFilter()
        self.rows: PrintRows | tuple[()] = ()
        self._count = 0

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return self._count

    def entry(self, row: int) -> PrintRow:
        assert self.rows
        entry: PrintRow = self.rows[row]
        return entry

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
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

    def rearrange(self, pinned: PrintRow | None = None) -> None:
        """`pinned` keeps its row, so that correcting a print does not lose the examiner's place."""
        rows: PrintRows | tuple[()] = ()
        if self.roster:
            every, listed = self.roster.entries, self.arrangement.of(self.roster.table)
            row = self.index_of(pinned).row() if self.arrangement != ListFilter() else -1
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

    def index_of(self, entry: PrintRow | None) -> QModelIndex:
        return self.index(self.rows.find(entry) if entry and self.rows else -1)


class PrintListView(QTableView):
    """A table of one column, since a QListView asks its model about every row to lay itself out."""

    def __init__(self, model: PrintListModel) -> None:
        super().__init__()
        self.setModel(model)
        self.setItemDelegate(PrintDelegate(model))
        self.setAccessibleName("Prints")
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self._fit_rows()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        if action in _ENDS:  # which in a table keep to the row, unless Ctrl is held
            modifiers |= Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(action, modifiers)

    def keyboardSearch(self, search: str) -> None:
        """Typing would read every row in turn. The filter is for that."""

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(
            max(THUMBNAIL_SIDE, 3 * self.fontMetrics().height()) + 10
        )


class PrintDelegate(QStyledItemDelegate):
    def __init__(self, model: PrintListModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        entry, colours, rect = self._model.entry(index.row()), theme.current(), option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, QColor(colours.tint))
            painter.fillRect(rect.left(), rect.top(), 3, rect.height(), QColor(colours.accent))
        box = QRect(
            rect.left() + 10,
            rect.center().y() - THUMBNAIL_SIDE // 2,
            THUMBNAIL_SIDE,
            THUMBNAIL_SIDE,
        )
        painter.fillRect(box, QColor(colours.line))
        if not (picture := self.thumbnail(entry)).isNull():
            target = QRect(0, 0, picture.width() // 2, picture.height() // 2)
            target.moveCenter(box.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(target, picture)

        main = colours.bad if entry.error else colours.text if entry.brief else colours.muted
        lines = [
            (_name(entry, rect.width() - THUMBNAIL_SIDE - 26), colours.muted, theme.font(0.95)),
            (entry.state, main, theme.font(bold=bool(entry.brief or entry.error))),
        ]
        if flags := _flags(entry):
            tone = colours.warning if entry.needs_review else colours.accent
            lines.append((flags, tone, theme.font(0.9)))
        step = option.fontMetrics.height() + 1
        top = rect.center().y() - step * len(lines) // 2 + 1
        line = QRect(box.right() + 10, top, rect.right() - box.right() - 14, step)
        for text, colour, font in lines:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            short = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideMiddle, line.width()
            )
            painter.drawText(line, Qt.TextFlag.TextSingleLine, short)
            line.translate(0, step)
        painter.restore()

    def thumbnail(self, entry: PrintRow) -> QPixmap:
        picture, roster = QPixmap(), self._model.roster
        key = roster and not entry.hidden and roster.case.prints.thumbnail_hash(entry.print_id or 0)
        if roster and key and not QPixmapCache.find(key, picture):
            with suppress(CaseError):  # opening the print says what is wrong
                picture.loadFromData(roster.case.blob(key))
            QPixmapCache.insert(key, picture)
        if key and (turn := entry.history.recorded.turn):
            smooth = Qt.TransformationMode.SmoothTransformation
            turned = picture.transformed(QTransform().rotate(-turn), smooth)
            return turned.scaled(
                THUMBNAIL_SIZE, THUMBNAIL_SIZE, Qt.AspectRatioMode.KeepAspectRatio, smooth
            )
        return picture


def _name(entry: PrintRow, room: int) -> str:
    """The file's name gives way before the finger's, which is what tells its rows apart."""
    if entry.hidden or not entry.part:
        return entry.name
    metrics, part = QFontMetrics(theme.font(0.95)), f", {entry.part}"
    room -= metrics.horizontalAdvance(part)
    file = metrics.elidedText(print_name(entry.file), Qt.TextElideMode.ElideRight, room)
    return re.sub(r"\.+…$", "…", file) + part if file[1:] else entry.part


def _flags(entry: PrintRow) -> str:
    if not entry.brief:
        return "  ".join(entry.changes)
    flags = entry.changes + ["⚑ review"] * entry.needs_review + ["✎ edited"] * bool(entry.edited)
    if entry.label:
        flags.append(f"you: {class_words(entry.label.answer.class_)}")
    return "  ".join(flags)
