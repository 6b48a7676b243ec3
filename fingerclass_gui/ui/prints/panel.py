"""The print list with its filter, its order, and the progress of filling it."""

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListView,
    QProgressBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from fingerclass_gui.session.entries import Entry
from fingerclass_gui.ui.prints.filler import Filler
from fingerclass_gui.ui.prints.model import ORDERS, PrintModel
from fingerclass_gui.ui.prints.row import RowDelegate
from fingerclass_gui.ui.widgets import Text

REFRESH_MS = 200  # results arrive far faster than anyone reads them


class PrintPanel(QWidget):
    chosen = Signal(object)  # an Entry, or None

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.model = PrintModel(self)
        self.filler = Filler(self.model)
        self.current: Entry | None = None
        self._make_widgets()
        self._lay_out()
        self._refresher = QTimer(self, singleShot=True, interval=REFRESH_MS)
        self._refresher.timeout.connect(self._refresh)
        self.filter.textChanged.connect(self._arrange)
        self.review_only.toggled.connect(self._arrange)
        self.order.currentIndexChanged.connect(self._arrange)
        self.view.selectionModel().currentChanged.connect(self._current_changed)
        self.model.modelReset.connect(self._reselect)
        self.filler.progressed.connect(self._progressed)
        self._progressed(0, 0)

    def choose(self, entry: Entry | None) -> None:
        if entry is not self.current:
            self.current = entry
            self._reselect()
            self.chosen.emit(entry)

    def step(self, by: int) -> None:
        """Choose the next or an earlier print."""
        if rows := self.model.rows:
            self.choose(rows[min(max(self.view.currentIndex().row() + by, 0), len(rows) - 1)])

    def refresh_soon(self) -> None:
        self.view.viewport().update()
        if not self._refresher.isActive():
            self._refresher.start()

    def _make_widgets(self) -> None:
        self.filter = QLineEdit(placeholderText="Filter by name or class", clearButtonEnabled=True)
        self.filter.setObjectName("filter")
        self.filter.setAcceptDrops(False)
        self.review_only = QCheckBox("To review")
        self.order = QComboBox()
        self.order.addItems(list(ORDERS))
        self.view = QListView(uniformItemSizes=True)
        self.view.setModel(self.model)
        self.view.setItemDelegate(RowDelegate(self.model))
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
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
        self.view.setAccessibleName("Prints")

    def _lay_out(self) -> None:
        top = QGridLayout()
        top.setContentsMargins(10, 8, 10, 6)
        top.setSpacing(6)
        top.addWidget(self.filter, 0, 0, 1, 2)
        top.addWidget(self.review_only, 1, 0)
        top.addWidget(self.order, 1, 1)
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
        choices = self.filter.text(), self.review_only.isChecked(), self.order.currentText()
        self.model.arrange(*choices)
        self._show_count()

    def _current_changed(self, index: QModelIndex) -> None:
        if index.isValid():
            self.choose(self.model.rows[index.row()])

    def _reselect(self) -> None:
        self.view.setCurrentIndex(self.model.index_of(self.current))

    def _progressed(self, done: int, total: int) -> None:
        self.progress.setVisible(done < total)
        self.stop.setVisible(done < total)
        if done < total:
            self.progress.setRange(0, total)
            self.progress.setValue(done)
            self.count.setText(f"{done:,} of {total:,}")
            self.refresh_soon()
        else:
            self._refresh()

    def _refresh(self) -> None:
        if self.model.depends_on_verdicts:
            self.model.rearrange()
        self.view.viewport().update()
        self._show_count()

    def _show_count(self) -> None:
        if self.filler.worker.busy:
            return
        entries, listed = self.model.entries, len(self.model.rows)
        words = f"{len(entries):,} print{'' if len(entries) == 1 else 's'}"
        if listed < len(entries):
            words = f"{listed:,} of {words}"
        elif waiting := sum(entry.result is None for entry in entries):
            words += f", {waiting:,} not classified"
        elif doubtful := sum(entry.needs_review for entry in entries):
            words += f", {doubtful:,} to review"
        self.count.setText(words)
