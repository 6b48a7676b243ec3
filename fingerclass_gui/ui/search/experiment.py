"""REWRITE THIS DOCSTRING.

The search experiment's page: the paper's table for the four strategies, and their curves.

The bar that says which prints the experiment is run on, and how.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QHeaderView,
    QSpinBox,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.progress import Progress
from fingerclass_gui.formats.folders import passed_over
from fingerclass_gui.gallery.experiment import (
    DEFAULT_ENROLLED,
    experiment_on_files,
    experiment_on_gallery,
)
from fingerclass_gui.matching.matcher import MATCH_THRESHOLD
from fingerclass_gui.report.charts import cmc_chart, det_chart
from fingerclass_gui.report.export import SEARCH_FORMATS, export
from fingerclass_gui.report.search import MEANINGS, SearchReport
from fingerclass_gui.ui.chart import ChartView
from fingerclass_gui.ui.empty_state import NoticeStack
from fingerclass_gui.ui.file_dialogs import FileDialogs
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.search.enrol_dialog import BY_NAMES, BY_TABLE, HINTS, ScaleField, naming_by
from fingerclass_gui.ui.search.gallery import GalleryController
from fingerclass_gui.ui.tables import FigureTableView
from fingerclass_gui.ui.tasks import wait_for
from fingerclass_gui.ui.widgets import (
    TextLabel,
    action,
    plain_tip,
    show_message,
    show_status,
    toolbar_spacer,
)

ADVICE = (
    "Choose prints with several impressions of each finger, then run it. Every probe is searched "
    "for by each of the four strategies, and their error rates, times and curves show here."
)
_SHOWN_FACTS = ("Protocol", "Comparisons", "Skipped pairs", "Left out")

FOLDER, GALLERY, BOTH = SOURCES = (
    "A folder of prints",
    "The gallery, each print against the rest",
    "A folder of probes against the gallery",
)
NO_GALLERY = "No gallery is open. Open one (Ctrl+G), or run the experiment on a folder of prints."


class ExperimentPage(QWidget):
    """`settle` stops any other search, which would spoil the timings."""

    def __init__(
        self, galleries: GalleryController, files: FileDialogs, settle: Callable[[], None]
    ) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._files, self._settle = files, settle
        self.report: SearchReport | None = None
        tip = "Search for every probe by each strategy"
        self.run = action(self, "Run Experiment…", "Ctrl+R", tip, self._run, icon=icon("search"))
        tip = "Save the results as PDF, XLSX, CSV, JSON or PNG"
        self.export = action(
            self, "Export Results…", "Ctrl+E", tip, self._export, icon=icon("file")
        )
        self.protocol = ProtocolBar(galleries, files, self.run)
        self.title, self.subtitle = TextLabel(scale=1.2, bold=True), TextLabel(tone="muted")
        self.facts = TextLabel(tone="muted", scale=0.9)
        self.table, self.det = FigureTableView("The strategies’ figures"), ChartView()
        self.cmc = ChartView()
        self.page = NoticeStack(self._results(), self.run)
        self._forget()
        galleries.more_hidden.connect(self._forget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.protocol)
        layout.addWidget(self.page, 1)

    def _forget(self) -> None:
        """Figures that were drawn from a print could give its class away once it is hidden."""
        self.report = None
        self.export.setEnabled(False)
        self.page.show_notice("What do classes gain and lose?", ADVICE, self.run)

    def _run(self) -> None:
        if work := self.protocol.ask():
            self._settle()
            self._show(report := wait_for(self, "Running the experiment…", work))
            if report.problems:
                show_message(self, "Left out of the experiment", "\n".join(report.problems))

    def _export(self) -> None:
        if self.report:
            self._files.export_as("search-experiment", SEARCH_FORMATS, partial(export, self.report))

    def _show(self, report: SearchReport) -> None:
        self.report = report
        self.export.setEnabled(True)
        self.title.setText(report.title)
        self.subtitle.setText(report.subtitle)
        shown = (
            f"{head}: {text.rstrip('.')}." for head, text in report.facts if head in _SHOWN_FACTS
        )
        self.facts.setText("  ".join(shown))
        self._show_table(report)
        self.det.show_chart(det_chart(report.outcomes))
        self.cmc.show_chart(cmc_chart(report.outcomes))
        self.page.show_content()

    def _show_table(self, report: SearchReport) -> None:
        table, header = self.table, self.table.horizontalHeader()
        (_, *heads), *rows = zip(*report.table, strict=True)
        table.show_table([["Strategy", *heads], *rows])
        for column, head in enumerate(heads, 1):
            if item := table.horizontalHeaderItem(column):
                item.setToolTip(plain_tip(MEANINGS[head]))
            if len(head) > len("Share searched"):
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
                header.resizeSection(
                    column, round(1.5 * self.fontMetrics().horizontalAdvance(head))
                )
        for head, *intervals in report.intervals:
            column = 1 + heads.index(head.partition(",")[0])
            for row, interval in enumerate(intervals):
                if item := table.item(row, column):
                    item.setToolTip(f"{head}: {interval}")
        table.verticalHeader().setDefaultSectionSize(round(1.9 * self.fontMetrics().height()))
        table.setFixedHeight(header.height() + table.verticalHeader().length())

    def _results(self) -> QWidget:
        content, heading, charts = QWidget(), QHBoxLayout(), QHBoxLayout()
        self.facts.setWordWrap(True)
        self.title.setWordWrap(True)
        heading.addWidget(self.title, 1)
        heading.addWidget(self.subtitle)
        det_title = "DET CURVES, MARKED AT THE THRESHOLD"
        for name, chart in ((det_title, self.det), ("CMC CURVES", self.cmc)):
            charts.addLayout(column := QVBoxLayout(), 1)
            column.addWidget(TextLabel(name, "muted", 0.85, bold=True))
            column.addWidget(chart, 1)
        layout = QVBoxLayout(content)
        layout.setContentsMargins(16, 10, 16, 8)
        layout.addLayout(heading)
        layout.addWidget(self.table)
        layout.addSpacing(6)
        layout.addLayout(charts, 1)
        layout.addWidget(self.facts)
        return content


class ProtocolBar(QToolBar):
    def __init__(self, galleries: GalleryController, files: FileDialogs, run: QAction) -> None:
        super().__init__()
        self._galleries, self._files = galleries, files
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(18, 18))
        self.source, self.naming = QComboBox(), QComboBox()
        self.source.addItems(list(SOURCES))
        self.naming.addItems([BY_NAMES, BY_TABLE])
        self.enrolled = QSpinBox(minimum=1, value=DEFAULT_ENROLLED)
        self.threshold = QDoubleSpinBox(minimum=0.1, maximum=10_000)
        self.threshold.setValue(MATCH_THRESHOLD)
        self.scale = ScaleField()
        for words, part, tip in (
            ("Prints", self.source, "The prints that are enrolled, and the probes"),
            ("Fingers from", self.naming, f"{HINTS[BY_NAMES]}\n{HINTS[BY_TABLE]}"),
            ("Resolution", self.scale, self.scale.toolTip()),
            ("Impressions enrolled", self.enrolled, "Of each finger; its others are probes"),
            ("Threshold", self.threshold, "The score from which a comparison counts as a match"),
        ):
            text = TextLabel(words)
            text.setContentsMargins(8, 0, 6, 0)
            part.setToolTip(tip)
            part.setAccessibleName(words)
            self.addWidget(text)
            self.addWidget(part)
        self.addWidget(toolbar_spacer())
        self.addAction(run)
        self.source.currentTextChanged.connect(self._refresh)

    def ask(self) -> Callable[[Progress], SearchReport] | None:
        """Ask for the files that are needed, and return the work unless that was cancelled."""
        self._galleries.catch_up()
        self._galleries.check_hidden()
        source, gallery = self.source.currentText(), self._galleries.gallery
        enrolled, threshold = self.enrolled.value(), self.threshold.value()
        ppi, hidden = self.scale.ppi, self._galleries.hidden
        on_gallery = partial(experiment_on_gallery, threshold=threshold, ppi=ppi, hidden=hidden)
        on_files = partial(experiment_on_files, threshold=threshold, ppi=ppi, hidden=hidden)
        if source != FOLDER and not gallery:
            raise CaseError(NO_GALLERY)
        if source == GALLERY and gallery:
            return lambda tell: on_gallery(gallery, progress=tell)
        paths = self._files.folder("A Folder of Prints")
        if not paths or not (naming := naming_by(self.naming.currentText(), self._files)):
            return None
        remarks = wait_for(self, "Finding the images…", lambda _: passed_over(paths))
        show_status(self, "".join(remarks))
        if source == BOTH and gallery:
            return lambda tell: on_gallery(gallery, paths, naming, progress=tell)
        return lambda tell: on_files(paths, naming, enrolled=enrolled, progress=tell)

    def _refresh(self, source: str) -> None:
        self.naming.setEnabled(source != GALLERY)
        self.scale.setEnabled(source != GALLERY)
        self.enrolled.setEnabled(source == FOLDER)
