"""REWRITE THIS DOCSTRING.

The Evaluate workspace. It follows its case while it shows, and does no work otherwise.

What stands in the place of the whole workspace while a case has no figures to show.
"""

import time
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fingerclass_gui.case.comparison import (
    CaseComparison,
    ComparisonRequest,
    ComparisonResult,
    run_comparison,
)
from fingerclass_gui.case.labelling.adjudication import set_panel
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Role
from fingerclass_gui.domain.settings import Method, Settings
from fingerclass_gui.report.evaluation import Report
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.empty_state import NoticeStack
from fingerclass_gui.ui.evaluate.case_results import CaseResultsView
from fingerclass_gui.ui.evaluate.choices import ChoicesBar, TruthPanelDialog
from fingerclass_gui.ui.evaluate.results import export_results
from fingerclass_gui.ui.file_dialogs import FileDialogs
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.tasks import BackgroundWorker, wait_for
from fingerclass_gui.ui.widgets import accepted, action, guarded, show_message, toolbar_spacer

PAUSE_MS = 200  # changes that come within this of each other make one refresh
BUSY_SHARE = 0.2  # of its time that the window may spend on refreshing, in a large case
MAX_PRINTS_UNTHREADED = 1000  # prints; up to here the figures take under 50 ms, and need no thread
_HIDING = {"session", "identify"}  # entries after which more prints may be hidden
_IRRELEVANT = {"thumbnail", "edit", "note", "skip", "uncover", "package", "review"}
_WORKING = "Working out the figures…", "The window can be used meanwhile."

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
    adjudicate_wanted = Signal(object)  # the Level whose conflicts are shown

    def __init__(self, files: FileDialogs) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._files, memory = files, files.memory
        self._case: Case | None = None
        self._shown: CaseComparison | None = None
        self._worker = BackgroundWorker(self)
        self._asked: set[Settings] = set()
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._timer.timeout.connect(self._catch_up)

        content, self._unblinded = QWidget(), False
        self.page, adjudicate = _WorkspacePage(content), QAction("Adjudicate…", self)
        self.page.anyway.triggered.connect(guarded(self, self._show_anyway))
        self.page.label.triggered.connect(self.label_wanted)
        self.page.import_labels.triggered.connect(self.import_wanted)
        adjudicate.triggered.connect(self._adjudicate)
        tip = "Classify the prints that have no verdict by this method"
        classify = action(self, "Classify the Rest", "K", tip, self._ask_again)
        tip = "Save the results as PDF, XLSX, CSV, JSON or PNG"
        export = action(self, "Export Results…", "Ctrl+E", tip, self._export, icon=icon("file"))

        self.choices, self.results = (
            ChoicesBar(),
            CaseResultsView(self.page.label, adjudicate, classify),
        )
        tip = "Say whose labels make the adjudicated truth"
        panel = action(self, "Who Makes the Truth…", "W", tip, self._choose_panel)
        self.commands = [export, *self.choices.commands, panel, *self.results.commands, classify]
        self.addActions(self.commands)
        self._lay_out(content, export)
        self.choices.changed.connect(self._chosen)
        self.results.prints_chosen.connect(self.prints_chosen)
        self.results.page_changed.connect(self._ask)
        self.results.shares.setChecked(bool(memory.value("row_shares", False, bool)))
        self.results.shares.toggled.connect(lambda shares: memory.setValue("row_shares", shares))

    @property
    def report(self) -> Report | None:
        return self._shown.report if self._shown else None

    def set_case(self, case: Case | None) -> None:
        if self._case:
            self._case.listeners.remove(self._changed)
        if case:
            case.listeners.append(self._changed)
        self._case, self._shown, self._asked = case, None, set()
        self._unblinded = False
        self.choices.forget()
        self.refresh()

    def refresh(self) -> None:
        """Take the figures down at once, since they may now be hidden, and work them out again."""
        self._start(self.page)

    def _chosen(self) -> None:
        self._start(self._below)

    def _catch_up(self) -> None:
        """The figures stay until there are newer ones."""
        if self._worker.busy:
            self._timer.start()
        else:
            self._start(None)

    def _start(self, covered: NoticeStack | None) -> None:
        self._timer.stop()
        self._worker.cancel()
        case = self._case
        if not self.isVisible():
            return
        if not case or not case.prints:
            self._shown = None
            self.page.say_no_prints()
            return
        show = partial(self._show, case, time.perf_counter())
        if len(case.prints) <= MAX_PRINTS_UNTHREADED:
            show(run_comparison(case, self._wishes()))
            return
        if covered:
            self._shown = None
            covered.show_notice(*_WORKING)
        self._worker.run(partial(run_comparison, case.snapshot(), self._wishes()), show)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
        if self.results.matrix.isVisible() and not event.spontaneous():
            self.results.matrix.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self._timer.stop()
            self._worker.cancel()
            self._unblinded = False

    def _changed(self, kinds: set[str]) -> None:
        if kinds & _HIDING:
            self.refresh()
        elif self.isVisible() and kinds - _IRRELEVANT and not self._timer.isActive():
            self._timer.start()

    def _adjudicate(self) -> None:
        if self._shown:
            self.adjudicate_wanted.emit(self._shown.report.evaluation.level)

    def _choose_panel(self) -> None:
        if case := self._case:
            names = [rater.name for rater in case.labels.raters(Role.EXAMINER)]
            if accepted(dialog := TruthPanelDialog(self, names, case.labels.panel)):
                set_panel(case, dialog.panel)

    def _show_anyway(self) -> None:
        self._unblinded = True
        self.refresh()

    def _wishes(self) -> ComparisonRequest:
        choices = self.choices
        sides = choices.predicted.chosen, choices.truth.chosen
        return ComparisonRequest(
            *sides, choices.level, choices.assisted.isChecked(), self._unblinded
        )

    def _show(self, case: Case, started: float, found: ComparisonResult) -> None:
        shown = self._shown = found.comparison
        if found.withheld:
            self.page.withhold()
        elif shown is None:
            self.page.say_no_truth(case, found.hidden)
        else:
            with suppress(CaseError):  # if this cannot be written, nor can a changed label
                case.sightings.review("figures")
            self.choices.predicted.offer(shown.sides, shown.predicted)
            self.choices.truth.offer(shown.truths, shown.truth)
            self.choices.show_level(shown.report.evaluation.level)
            self.results.show_report(
                shown.report, lacks_published=Method.PUBLISHED in shown.lacking
            )
            was_covered = not self.results.isVisible()
            self._below.show_content()
            self.page.show_content()
            if was_covered and self.results.matrix.isVisible():
                self.results.matrix.setFocus()
        spent_ms = 1000 * (time.perf_counter() - started)
        self._timer.setInterval(max(PAUSE_MS, round(spent_ms / BUSY_SHARE)))
        self._ask()

    def _ask(self) -> None:
        if shown := self._shown:
            methods = [shown.predicted, *[Method.PUBLISHED] * self.results.shows_thresholds]
            # What is no longer wanted is forgotten, so that choosing it again asks again.
            self._asked = {each for each in self._asked if each.method in methods}
            for method, settings in shown.lacking.items():
                if method in methods and settings not in self._asked:
                    self._asked.add(settings)
                    self.verdicts_wanted.emit(settings)

    def _ask_again(self) -> None:
        self._asked.clear()
        self._ask()

    def _export(self) -> None:
        self._start(None)
        if (case := self._case) and self._worker.busy:
            self._worker.cancel()
            work, started = (
                partial(run_comparison, case.snapshot(), self._wishes()),
                time.perf_counter(),
            )
            self._show(case, started, wait_for(self, _WORKING[0], lambda _: work()))
        if self.report and self.report.evaluation.n:
            export_results(self._files, self.report)
        else:
            show_message(
                self, "Nothing to export", "There are no results yet: no print is counted."
            )

    def _lay_out(self, content: QWidget, export: QAction) -> None:
        self.choices.addWidget(toolbar_spacer())
        self.choices.addAction(export)
        self._below = NoticeStack(self.results)
        for owner, parts in ((content, (self.choices, self._below)), (self, (self.page,))):
            layout = QVBoxLayout(owner)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
            for part in parts:
                layout.addWidget(part)


class _WorkspacePage(NoticeStack):
    def __init__(self, content: QWidget) -> None:
        self.label, self.import_labels, self.anyway = (
            QAction(words, content)
            for words in ("Start Labelling…", "Import Labels…", "Show the Figures Anyway")
        )
        super().__init__(content, self.label, self.import_labels, self.anyway)

    def say_no_prints(self) -> None:
        advice = "Open some prints and label them. The confusion matrix then shows here."
        self.show_notice("No prints to evaluate", advice, self.label)

    def withhold(self) -> None:
        self.show_notice("A blind session is under way", _WITHHELD, self.label, self.anyway)

    def say_no_truth(self, case: Case, hidden: int) -> None:
        if case.package:
            advice = "Its labels are evaluated once they are merged into the case it came from."
            self.show_notice("This is a blind package", advice, self.label)
        elif hidden:
            advice = f"Prints hidden until you label them: {hidden:,}. Each counts once you have."
            self.show_notice("Nothing to show yet", advice, self.label)
        else:
            self.show_notice("No labels yet", _NO_TRUTH, self.label, self.import_labels)
