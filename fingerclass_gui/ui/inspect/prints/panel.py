"""The print list with its filter, its order, and the progress of filling it."""

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from fingerclass_gui.session.arrangement import ORDERS, Arrangement
from fingerclass_gui.session.entries import Entry
from fingerclass_gui.ui.inspect.prints.filler import Filler
from fingerclass_gui.ui.inspect.prints.model import PrintModel
from fingerclass_gui.ui.inspect.prints.view import PrintView
from fingerclass_gui.ui.widgets import Text

REFRESH_MS = 200  # results arrive far faster than anyone reads them


class PrintPanel(QWidget):
    chosen = Signal(object)  # an Entry, or None

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.model = PrintModel(self)
        self.filler = Filler(self)
        self._only: frozenset[int] | None = None
        self.current: Entry | None = None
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
    def selected(self) -> list[Entry]:
        spans = self.view.selectionModel().selection().toList()
        return [self.model.entry(n) for span in spans for n in range(span.top(), span.bottom() + 1)]

    def choose(self, entry: Entry | None) -> None:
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
        self.view = PrintView(self.model)
        self.scope, self.show_all = Text(tone="accent"), QPushButton("List All Prints")
        self.scope.setWordWrap(True)
        self.passed_over = Text(tone="warning")  # about the folders that were last opened
        self.passed_over.setWordWrap(True)
        self.count = Text(tone="muted")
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
        self.model.arrangement = Arrangement(words, self.review_only.isChecked(), order, self._only)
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
