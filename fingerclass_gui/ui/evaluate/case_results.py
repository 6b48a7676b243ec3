"""A case's report on screen, and what to do next wherever a view of it is empty."""

from PySide6.QtGui import QAction

from fingerclass_gui.casework import comparison
from fingerclass_gui.casework.sources import COARSER, UNSETTLED
from fingerclass_gui.domain.labels import DETAILS, Level
from fingerclass_gui.report.results import ASSISTED_ONLY, MIXED, OWN_TRUTH, Report
from fingerclass_gui.ui.evaluate import agreement, thresholds
from fingerclass_gui.ui.evaluate.notice import Page
from fingerclass_gui.ui.evaluate.results import EvaluationView
from fingerclass_gui.ui.widgets import push_button

WAITING = "No verdicts yet", "The results will show here as the prints are classified."


class CaseResults(EvaluationView):
    def __init__(self, label: QAction, adjudicate: QAction, classify: QAction) -> None:
        super().__init__(label, adjudicate, classify)
        self._label, self._adjudicate, self._classify = label, adjudicate, classify
        self.thresholds = thresholds.ThresholdsView()
        self.agreement = agreement.AgreementView(adjudicate)
        self._sweeps, self._raters = Page(self.thresholds, classify), Page(self.agreement, label)
        tip = "Show accuracy against the Δx thresholds"
        self.add_page(self._sweeps, "Δx Thresholds", "X", tip, thresholds.HINT)
        tip = "Show how far the examiners agree"
        self.add_page(self._raters, "Agreement", "G", tip, agreement.HINT)
        self.add_hint("Click a cell, or press Enter on it, to open its prints.")
        self._rest = push_button(classify)
        self.figures.column.addWidget(self._rest)

    @property
    def shows_thresholds(self) -> bool:
        return self.pages.currentWidget() is self._sweeps

    def show_report(self, report: Report, *, lacks_published: bool) -> None:
        n, level, figures = report.evaluation.n, report.evaluation.level, self.figures
        self.show_evaluation(report.evaluation, report.left_out)
        if n:
            aided = report.labels in (MIXED, ASSISTED_ONLY)
            figures.title.say(f"{report.labels} · {figures.title.text()}", "warning" * aided)
        else:
            self._explain(report.left_out, level)
        figures.notes.say("\n".join(report.notes))
        self._rest.setVisible(bool(n) and comparison.NO_VERDICT in report.left_out)

        if report.sweeps:
            self.thresholds.show_sweeps(report.sweeps)
            self._sweeps.show_content()
        elif level in DETAILS:
            self._sweeps.show_notice(
                f"Δx decides no {level.words}", "Choose a level of class above."
            )
        elif lacks_published:
            self._sweeps.show_notice(*WAITING, self._classify)
        else:
            advice = (
                "It decides those with one core and one delta. Label some loops or tented arches."
            )
            self._sweeps.show_notice("Δx decides none of these prints", advice)

        if report.agreement:
            self.agreement.show_agreement(report.agreement, report.conflicts)
            self._raters.show_content()
        else:
            advice = (
                "Agreement shows once two examiners have labelled the same prints at this level."
            )
            self._raters.show_notice("No second opinion yet", advice, self._label)

    def _explain(self, left_out: dict[str, int], level: Level) -> None:
        if comparison.NO_VERDICT in left_out:
            self.show_notice(*WAITING, self._classify)
        elif OWN_TRUTH in left_out:
            advice = (
                "Nobody is scored against their own labels. Choose another examiner or an import "
                "as the truth, or see Agreement (G)."
            )
            self.show_notice("These labels helped to make this truth", advice)
        elif COARSER in left_out:
            self.show_notice("The labels are coarser than this", "Choose a coarser level above.")
        elif UNSETTLED in left_out:
            advice = "The examiners differ. Adjudicate, or choose one of them as the truth."
            self.show_notice("No truth is settled yet", advice, self._adjudicate)
        elif level in DETAILS:
            advice = f"Label the prints in the FBI’s terms, or import a file with a {level} column."
            self.show_notice(f"No {level.words} to compare yet", advice, self._label)
        else:
            advice = (
                "No print has both a true class and an answer. Label more, or choose again above."
            )
            self.show_notice("Nothing to compare yet", advice, self._label)
