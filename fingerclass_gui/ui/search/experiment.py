"""The search experiment's page: the paper's table for the four strategies, and their curves."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QVBoxLayout, QWidget

from fingerclass_gui.casework.searching import MEANINGS, SEARCH_FORMATS, SearchReport, export
from fingerclass_gui.ui.evaluate.chart import Chart, Line
from fingerclass_gui.ui.evaluate.notice import Page
from fingerclass_gui.ui.evaluate.table import TableView
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.search.det import DetChart
from fingerclass_gui.ui.search.galleries import Galleries
from fingerclass_gui.ui.search.protocol import Protocol
from fingerclass_gui.ui.widgets import Text, action, plain_tip, tell
from fingerclass_gui.ui.worker import wait_for

ADVICE = (
    "Choose prints with several impressions of each finger, then run it. Every probe is searched "
    "for by each of the four strategies, and their error rates, times and curves show here."
)
_SHOWN_FACTS = ("Protocol", "Comparisons", "Skipped pairs", "Left out")


class Experiment(QWidget):
    """`settle` stops any other search, which would spoil the timings."""

    def __init__(self, galleries: Galleries, files: Files, settle: Callable[[], None]) -> None:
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
        self.protocol = Protocol(galleries, files, self.run)
        self.title, self.subtitle = Text(scale=1.2, bold=True), Text(tone="muted")
        self.facts = Text(tone="muted", scale=0.9)
        self.table, self.det = TableView("The strategies’ figures"), DetChart()
        self.cmc = Chart("Rank", "Probes whose finger is found")
        self.page = Page(self._results(), self.run)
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
                tell(self, "Left out of the experiment", "\n".join(report.problems))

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
        dets, cmcs = [], []
        for style, outcome in enumerate(report.outcomes):
            name = outcome.strategy.words.removesuffix(" partition")
            dets.append(Line(name, outcome.det.fmr, outcome.det.fnmr, style))
            cmcs.append(Line(name, np.arange(1.0, len(outcome.cmc) + 1), outcome.cmc, style))
        self.det.plot(dets)
        self.cmc.plot(cmcs)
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
        for name, chart in (("DET CURVES", self.det), ("CMC CURVES", self.cmc)):
            charts.addLayout(column := QVBoxLayout(), 1)
            column.addWidget(Text(name, "muted", 0.85, bold=True))
            column.addWidget(chart, 1)
        layout = QVBoxLayout(content)
        layout.setContentsMargins(16, 10, 16, 8)
        layout.addLayout(heading)
        layout.addWidget(self.table)
        layout.addSpacing(6)
        layout.addLayout(charts, 1)
        layout.addWidget(self.facts)
        return content
