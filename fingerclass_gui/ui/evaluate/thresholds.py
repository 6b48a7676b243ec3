"""Accuracy against each Δx threshold of the published rules."""

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout, QWidget

from fingerclass_gui.evaluation.thresholds import Sweep
from fingerclass_gui.report.wording import SWEEP_TITLES, sweep_summary
from fingerclass_gui.ui.evaluate.chart import Chart, Line
from fingerclass_gui.ui.widgets import Text

HINT = (
    "The published rules against this truth, with one threshold moved at a time. "
    "A threshold chosen on these prints will score less well on others."
)


class ThresholdsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.charts = {name: Chart("Δx threshold, mm", "Accuracy") for name in SWEEP_TITLES}
        self.summaries = {name: Text() for name in SWEEP_TITLES}
        self._basis = Text(tone="muted")
        layout = QGridLayout(self)
        for column, (name, title) in enumerate(SWEEP_TITLES.items()):
            self.summaries[name].setWordWrap(True)
            layout.addWidget(Text(title, scale=1.1, bold=True), 0, column)
            layout.addWidget(self.summaries[name], 1, column)
            layout.addWidget(self.charts[name], 2, column)
            layout.setColumnStretch(column, 1)
        layout.addWidget(self._basis, 3, 0, 1, 2)
        layout.setRowStretch(2, 1)

    def show_sweeps(self, sweeps: Sequence[Sweep]) -> None:
        for sweep in sweeps:
            strict = Line("Accuracy", sweep.mm, sweep.accuracy, 0)
            lenient = Line("With reference", sweep.mm, sweep.accuracy_with_reference, 1)
            self.charts[sweep.threshold].plot([strict, lenient], sweep.now_mm)
            self.summaries[sweep.threshold].say(sweep_summary(sweep))
            self._basis.say(f"Δx decides {sweep.decided:,} of the {sweep.n:,} prints.")
