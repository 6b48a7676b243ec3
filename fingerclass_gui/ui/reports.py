"""The commands that write reports and ANSI/NIST transactions."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path, PureWindowsPath

from PySide6.QtCore import QObject

from fingerclass_gui.case.labelling.blinding import hidden_prints
from fingerclass_gui.case.reports import WriteJob, plan_report, record_seen
from fingerclass_gui.case.subjects import CaseSubject
from fingerclass_gui.case.tenprints import tenprint_of, visible_subjects
from fingerclass_gui.case.verdicts import current_verdict
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.progress import Progress
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.cases import CaseController, CurrentPrint
from fingerclass_gui.ui.tasks import read_snapshot, wait_for, write_in_background
from fingerclass_gui.ui.widgets import action, ask_which, show_message, show_status

NO_CARD = (
    "This case has no tenprint in sight. Open a card, or give prints their subject and finger."
)


class ReportCommands(QObject):
    """The Reports menu. The window calls `refresh` when another print is shown.

    `finish_adding` returns once every file that was opened is in the case. A tenprint's report is
    of the card that holds the `current` print.
    """

    def __init__(
        self, cases: CaseController, finish_adding: Callable[[], None], current: CurrentPrint
    ) -> None:
        super().__init__(window := cases.window)
        self._window, self._cases, self._files = window, cases, cases.files
        self._finish_adding, self._current = finish_adding, current
        tip = "Save a PDF of this print: its original, verdicts, labels, traces and history"
        self.of_print = action(window, "Report on This Print…", "Ctrl+Alt+P", tip, self._print)
        tip = "Save a PDF of a subject’s ten fingers, with their codes and each print"
        self.of_card = action(window, "Report on a Tenprint…", "Ctrl+Alt+Shift+T", tip, self._card)
        tip = "Save a PDF of every tenprint and print in the case"
        self.of_case = action(window, "Report on the Case…", "Ctrl+Alt+Shift+P", tip, self._whole)
        tip = "Save this print with its classes, points and ridge count as an ANSI/NIST transaction"
        self.efs = action(window, "Export as ANSI/NIST EFS…", "Ctrl+Alt+N", tip, self._efs)
        self.groups = [[self.of_print, self.of_card, self.of_case, self.efs]]
        cases.listed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        case = self._cases.case
        allowed = case is not None and not case.package
        for command in (self.of_card, self.of_case):
            command.setEnabled(allowed)
        for command in (self.of_print, self.efs):
            command.setEnabled(allowed and self._current() is not None)

    def _print(self) -> None:
        self._one("Report on This Print", "report.pdf", plan_report)

    def _efs(self) -> None:
        from fingerclass_gui.case.efs import plan_efs  # late, for a quicker start

        self._one("Export as ANSI/NIST EFS", "efs.an2", plan_efs)

    def _one(self, title: str, ending: str, plan: Callable[[Case, Path, int], WriteJob]) -> None:
        case, number = self._cases.case, self._current()
        # A hidden print's name would show in the dialog.
        if case and number and number in case.prints and number not in hidden_prints(case):
            print_ = case.prints[number]
            name = f"{PureWindowsPath(print_.files[0]).stem} {print_.part}"
            if path := self._ask(title, name, ending):
                self._write(case, path, lambda snapshot: plan(snapshot, path, number))

    def _card(self) -> None:
        if not (case := self._cases.case):
            return
        self._finish_adding()
        subject = self._subject(case)
        if path := self._ask("Report on a Tenprint", subject.name, "tenprint.pdf"):
            self._classify(case, [subject])
            self._write(case, path, partial(plan_report, path=path, of=tenprint_of(case, subject)))

    def _whole(self) -> None:
        case = self._cases.case
        if case and (path := self._ask("Report on the Case", case.path.stem, "report.pdf")):
            self._finish_adding()
            self._classify(case, visible_subjects(case))
            self._write(case, path, partial(plan_report, path=path))

    def _subject(self, case: Case) -> CaseSubject:
        if not (every := visible_subjects(case)):
            raise CaseError(NO_CARD)
        shown = [one for one in every if self._current() in {p.id for p in one.prints}]
        if shown or len(every) == 1:
            return (shown or every)[0]
        names = [one.name for one in every]
        return every[ask_which(self._window, "Report on a Tenprint", "Subject", names)]

    def _classify(self, case: Case, subjects: list[CaseSubject]) -> None:
        """Work out the cards' slow verdicts first, since planning a report shows no progress."""
        prints = [print_ for subject in subjects for print_ in subject.prints]

        def work(progress: Progress) -> None:
            for done, print_ in enumerate(prints, 1):
                current_verdict(case, print_)
                progress(done, len(prints))

        wait_for(self._window, "Classifying the fingers…", work)

    def _ask(self, title: str, name: str, ending: str) -> Path | None:
        stem = re.sub(r'[\\/:*?"<>|\s]+', " ", name).strip()[:60]
        return self._files.new(title, f"{stem}-{ending}")

    def _write(self, case: Case, path: Path, plan: Callable[[Case], WriteJob]) -> None:
        work = read_snapshot(self._window, "Reading the history…", case, plan)
        written = wait_for(self._window, "Writing the file…", work)
        write_in_background(
            self._window, "Saving…", case, lambda _: record_seen(case, written.prints)
        )
        show_status(self._window, f"Saved {path}")
        if written.remarks:
            show_message(self._window, "Saved, with remarks", "\n".join(written.remarks))
