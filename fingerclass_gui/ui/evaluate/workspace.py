"""The Evaluate workspace. It follows its case while it shows, and does no work otherwise."""

import time
from contextlib import suppress

from PySide6.QtCore import QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fingerclass_gui.casework import blinding, sources
from fingerclass_gui.casework.comparison import compare, usual_truth
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.settings import AnyMethod, Method, Settings, methods_of
from fingerclass_gui.report.results import Report
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.evaluate.case_results import CaseResults
from fingerclass_gui.ui.evaluate.choices import Choices
from fingerclass_gui.ui.evaluate.exporting import export_results
from fingerclass_gui.ui.evaluate.notice import Page
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.widgets import action, guarded, stretch, tell

PAUSE_MS = 200  # changes that come within this of each other make one refresh
BUSY_SHARE = 0.2  # of its time that the window may spend on refreshing, in a large case
_HIDING = {"session", "identify"}  # entries after which more prints may be hidden
_IRRELEVANT = {"thumbnail", "edit", "note", "skip", "uncover", "package", "review"}
_WITHHELD = (
    "A running score could sway the rest of it. If you look, that is recorded, and a label "
    "that you then change counts as assisted. If it is not yours, give your name (Ctrl+U)."
)
_NO_TRUTH = (
    "Label the prints blind, or import labels you have. The confusion matrix then shows here."
)


class EvaluateWorkspace(QWidget):
    prints_chosen = Signal(list, str)  # print ids, and a title for them
    verdicts_wanted = Signal(object)  # a Settings that some prints have no verdict by
    label_wanted = Signal()
    import_wanted = Signal()
    adjudicate_wanted = Signal()

    def __init__(self, memory: QSettings) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._memory = memory
        self._case: Case | None = None
        self.report: Report | None = None
        self._asked: set[Settings] = set()
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._timer.timeout.connect(self.refresh)

        self._label, self._import, adjudicate = (
            QAction(words, self) for words in ("Start Labelling…", "Import Labels…", "Adjudicate…")
        )
        self._anyway, self._unblinded = QAction("Show the Figures Anyway", self), False
        self._anyway.triggered.connect(guarded(self, self._show_anyway))
        self._label.triggered.connect(self.label_wanted)
        self._import.triggered.connect(self.import_wanted)
        adjudicate.triggered.connect(self.adjudicate_wanted)
        tip = "Classify the prints that have no verdict by this method"
        classify = action(self, "Classify the Rest", "K", tip, self._ask_again)
        tip = "Save the results as PDF, XLSX, CSV, JSON or PNG"
        export = action(self, "Export Results…", "Ctrl+E", tip, self._export, icon=icon("file"))

        self.choices, self.results = Choices(), CaseResults(self._label, adjudicate, classify)
        self.commands = [export, *self.choices.commands, *self.results.commands, classify]
        self.addActions(self.commands)
        self._lay_out(export)
        self.choices.changed.connect(self.refresh)
        self.results.prints_chosen.connect(self.prints_chosen)
        self.results.page_changed.connect(self._ask)
        self.results.shares.setChecked(bool(memory.value("row_shares", False, bool)))
        self.results.shares.toggled.connect(lambda shares: memory.setValue("row_shares", shares))

    def set_case(self, case: Case | None) -> None:
        if self._case:
            self._case.listeners.remove(self._changed)
        if case:
            case.listeners.append(self._changed)
        self._case, self.report, self._asked = case, None, set()
        self._unblinded = False
        self.choices.forget()
        self.refresh()

    def refresh(self) -> None:
        self._timer.stop()
        if not self.isVisible():
            return
        started, self.report = time.perf_counter(), None
        case = self._case
        if case and not case.state.package and self._withheld(case):
            self.page.show_notice(
                "A blind session is under way", _WITHHELD, self._label, self._anyway
            )
        elif case and case.state.prints:
            self._compare(case)
        else:
            advice = "Open some prints and label them. The confusion matrix then shows here."
            self.page.show_notice("No prints to evaluate", advice, self._label)
        spent_ms = 1000 * (time.perf_counter() - started)
        self._timer.setInterval(max(PAUSE_MS, round(spent_ms / BUSY_SHARE)))
        self._ask()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
        if self.results.matrix.isVisible() and not event.spontaneous():
            self.results.matrix.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self._timer.stop()
            self._unblinded = False

    def _changed(self, kinds: set[str]) -> None:
        if kinds & _HIDING:
            self.refresh()
        elif self.isVisible() and kinds - _IRRELEVANT and not self._timer.isActive():
            self._timer.start()

    def _withheld(self, case: Case) -> bool:
        sessions = () if self._unblinded else blinding.blind_sessions(case)
        return any(blinding.undecided(case, session) for session in sessions)

    def _show_anyway(self) -> None:
        self._unblinded = True
        self.refresh()

    def _compare(self, case: Case) -> None:
        shown, choices = sources.shown_prints(case), self.choices
        if not (truths := sources.truths(case, shown)):
            self._say_no_truth(case, len(case.state.prints) - len(shown))
            return
        with suppress(CaseError):  # if this cannot be written, nor can a changed label
            blinding.review(case)
        sides: list[sources.Source] = [
            *methods_of(case.state.settings),
            *(t for t in truths if t != sources.ADJUDICATED),
        ]
        predicted = sides[choices.predicted.offer(sides, case.state.settings.method)]
        truth = truths[choices.truth.offer(truths, usual_truth(case, truths))]
        report = compare(
            case, predicted, truth, choices.level, assisted=choices.assisted.isChecked()
        )
        choices.show_level(report.evaluation.level)
        self.report = report
        self.results.show_report(report, lacks_published=bool(self._lacking(Method.PUBLISHED)))
        self.page.show_content()

    def _say_no_truth(self, case: Case, hidden: int) -> None:
        if case.state.package:
            advice = "Its labels are evaluated once they are merged into the case it came from."
            self.page.show_notice("This is a blind package", advice, self._label)
        elif hidden:
            advice = f"Prints hidden until you label them: {hidden:,}. Each counts once you have."
            self.page.show_notice("Nothing to show yet", advice, self._label)
        else:
            self.page.show_notice("No labels yet", _NO_TRUTH, self._label, self._import)

    def _lacking(self, method: AnyMethod) -> Settings | None:
        """A method's settings, if a print that may be shown has no verdict by them."""
        if self._case is None:
            return None
        settings = sources.settings_for(self._case, method)
        lacking = sources.shown_prints(self._case) - self._case.briefs(settings).keys()
        return settings if lacking else None

    def _ask(self) -> None:
        if self.report:
            known = methods_of(self._case.state.settings) if self._case else ()
            methods = [method for method in known if str(method) == self.report.method]
            methods += [Method.PUBLISHED] * self.results.shows_thresholds
            # What is no longer wanted is forgotten, so that choosing it again asks again.
            self._asked = {each for each in self._asked if each.method in methods}
            for settings in map(self._lacking, methods):
                if settings and settings not in self._asked:
                    self._asked.add(settings)
                    self.verdicts_wanted.emit(settings)

    def _ask_again(self) -> None:
        self._asked.clear()
        self._ask()

    def _export(self) -> None:
        self.refresh()
        if self.report and self.report.evaluation.n:
            export_results(self, self.report, self._memory)
        else:
            tell(self, "Nothing to export", "There are no results yet: no print is counted.")

    def _lay_out(self, export: QAction) -> None:
        content = QWidget()
        self.choices.addWidget(stretch())
        self.choices.addAction(export)
        self.page = Page(content, self._label, self._import, self._anyway)
        for owner, parts in ((content, (self.choices, self.results)), (self, (self.page,))):
            layout = QVBoxLayout(owner)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
            for part in parts:
                layout.addWidget(part)
