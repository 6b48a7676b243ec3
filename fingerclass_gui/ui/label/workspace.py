"""REWRITE THIS DOCSTRING.

The Label workspace: the page that starts a session, and then the bench.

Adding prints for labelling, with none of their verdicts on show.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QToolBar, QWidget

from fingerclass_gui.case import intake
from fingerclass_gui.case.labelling.blinding import (
    hidden_prints,
    identify_examiner,
)
from fingerclass_gui.case.labelling.session import Sitting, start_session
from fingerclass_gui.domain.cases import Mode, Session
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.formats.folders import find_files
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.cases import CaseController
from fingerclass_gui.ui.file_dialogs import FileDialogs
from fingerclass_gui.ui.label.commands import LabelCommands
from fingerclass_gui.ui.label.guide import GuideDialog
from fingerclass_gui.ui.label.labelling_page import LabellingPage
from fingerclass_gui.ui.label.start_page import StartPage
from fingerclass_gui.ui.tasks import JobQueue, wait_for, wait_for_queue, write_in_background
from fingerclass_gui.ui.widgets import (
    Menus,
    TextLabel,
    action,
    answered_no,
    confirm,
    guarded,
    reporting_errors,
    show_message,
    show_status,
    toolbar_spacer,
)

ASSIST = """Some of these prints are still in your blind session. Their verdicts will show, and \
your labels for them will be recorded as assisted. Go on?"""
LOOKED = """Prints opened in Inspect since {before} stopped labelling: {count}.

Did {name} see them? If so, their labels will be recorded as assisted."""
END = """End this session for good? Its labels are kept, and the prints that you have not labelled \
will no longer be hidden from you."""


class LabelWorkspace(QStackedWidget):
    """`settle` returns once every file that was opened is in the case, with its verdict."""

    changed = Signal()  # a session started or stopped

    def __init__(
        self, cases: CaseController, files: FileDialogs, settle: Callable[[], None]
    ) -> None:
        super().__init__()
        self._cases, self._settle = cases, settle
        self._case: Case | None = None
        self._last: Session | None = None
        self._looked_at: set[int] = set()
        self._session_revision = 0
        self.page, self.bench = StartPage(files), LabellingPage()
        self.addWidget(self.page)
        self.addWidget(self.bench)
        self._title = TextLabel(tone="muted")
        make = partial(action, self)
        self._guide = make("Guide", "G; F1", "Show the classes, with pictures", self._show_guide)
        self._pause = make("Pause", "Ctrl+P", "Stop for now; the session can be resumed", self.ask)
        self._end = make("End Session…", "Ctrl+Shift+P", "Give this session up", self._give_up)
        tip = "Go back to the last print of the session that has just finished"
        self._again = make("Back to the Last Print", "Ctrl+Left", tip, self._look_back)
        self._commands = LabelCommands(self.bench, self._guide)
        session = [self._guide, self._pause, self._again, self._end]
        self.menus: Menus = {**self._commands.menus, "&Session": [session]}
        self.page.start_wanted.connect(guarded(self, self._start))
        self.page.resume_wanted.connect(self._resume)
        self.bench.finished.connect(self._finished)
        self.ask()

    def fill(self, bar: QToolBar) -> None:
        bar.addSeparator()
        bar.addWidget(self._title)
        bar.addWidget(toolbar_spacer())
        bar.addActions([self._again, self._guide, self._pause])

    def set_case(self, case: Case | None) -> None:
        self._case = case
        self._last = None
        self._looked_at.clear()
        self.ask()

    def ask(self, mode: Mode | None = None, paths: Sequence[str] = ()) -> None:
        """Leave the bench, and ask who labels next."""
        self._sit(None)
        self.page.outcome.say("")
        self.page.name.clear()
        self.page.choose(None, mode or Mode.BLIND)
        if not paths:
            self.page.paths.clear()
        self.page.refresh(self._case)
        self.page.add(paths)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            sitting = self.bench.sitting
            if sitting and self._session_revision != sitting.case.sessions.revision(
                sitting.session
            ):
                self._resume(sitting.session)  # a print was removed or cut anew meanwhile
            self.bench.catch_up()
            self.page.refresh(self._case)
            (self.bench if self.bench.sitting else self.page).setFocus()

    def _start(self) -> None:
        (name, level, mode), paths = self.page.choices, list(self.page.paths)
        if not name.strip():
            self.page.outcome.say(
                "Give your name first. It is recorded with each label.", "warning"
            )
            self.page.name.setFocus()
            return
        case = self._cases.ready_for(paths) if paths else self._case
        self.page.name.setText(name)
        self.page.choose(level, mode)
        if case is None:
            raise CaseError("There are no prints to label. Add some first.")
        self._take_over(case, name)
        added: list[intake.AddedFile] = []
        try:
            if paths:
                _add_unseen(self, case, paths, added)
            self._settle()
        except (CancelledError, CaseError):
            # What is in the case by now must be hidden as if the session had begun.
            if mode is Mode.BLIND and (so_far := [n for one in added for n in one.prints]):
                with suppress(CaseError):
                    start_session(case, name, level, mode, so_far)
                self.page.add(paths if not self.page.paths else ())
            raise
        prints = [number for one in added for number in one.prints] if paths else None
        spoilt = (
            not hidden_prints(case).isdisjoint(prints)
            if prints is not None
            else bool(hidden_prints(case))
        )
        if mode is not Mode.ASSISTED or not spoilt or confirm(self, "Show verdicts?", ASSIST):
            start = partial(start_session, case, name, level, mode, prints)
            session = write_in_background(self, "Starting the session…", case, lambda _: start())
            self.page.paths.clear()
            self._sit(Sitting(case, session))

    def _take_over(self, case: Case, name: str) -> None:
        """Give a name. Whoever takes over from another may be the one who last used Inspect."""
        looked, before = set(self._looked_at), case.examiner
        name = identify_examiner(case, name)
        self._looked_at.clear()
        if before not in ("", name) and looked:
            question = LOOKED.format(count=len(looked), before=before, name=name)
            if not answered_no(self, "Who was looking?", question):
                case.sightings.see(looked)

    def looked_at(self, print_id: int | None) -> None:
        """Note a print that Inspect shows between sessions."""
        if print_id and not self.bench.sitting:
            self._looked_at.add(print_id)

    def _resume(self, session: Session) -> None:
        with reporting_errors(self):
            if self._case:
                self._take_over(self._case, session.examiner)
                self._sit(Sitting(self._case, session))

    def _look_back(self) -> None:
        if self._case and self._last:
            sitting = Sitting(self._case, self._last)
            sitting.back()
            self._sit(sitting)

    def _sit(self, sitting: Sitting | None) -> None:
        session = sitting.session if sitting else None
        self._session_revision = sitting.case.sessions.revision(sitting.session) if sitting else 0
        in_package = bool(sitting and sitting.case.package)
        self._commands.follow(session, in_package=in_package)
        for command in (self._guide, self._pause, self._end):
            command.setVisible(sitting is not None)
        self._again.setVisible(False)
        words = session and f"  {session.examiner} · {session.mode} · {session.level.words} level"
        self._title.setText(words or "")
        self.setCurrentWidget(self.bench if sitting else self.page)
        if self.isVisible():
            (self.bench if sitting else self.page).setFocus()
        self.changed.emit()
        self.bench.take(sitting)

    def _finished(self) -> None:
        sitting = self.bench.sitting
        assert sitting
        self.ask()
        if sitting.current is None:
            self._last = sitting.session
            self._again.setVisible(True)
            self.page.choose(sitting.session.level, None)
            done = f"Saved: {sitting.session.examiner} has labelled all {sitting.total:,}."
            in_package = sitting.case.package
            after = "Send this file back." if in_package else "Evaluate (F4) has the figures."
            self.page.outcome.say(f"{done} {after}", "good")

    def _give_up(self) -> None:
        if (sitting := self.bench.sitting) and confirm(self, "End the session?", END):
            sitting.case.sessions.end(sitting.session)
            self.ask()

    def _show_guide(self) -> None:
        if self.bench.sitting:
            GuideDialog(self, self.bench.sitting.session.level).exec()


def _add_unseen(
    parent: QWidget, case: Case, paths: Sequence[str], added: list[intake.AddedFile]
) -> None:
    """`added` grows as they are stored, so it also tells how far a cancelled job got."""
    passed_over: list[str] = []
    found = find_files(paths, tell=passed_over.append)
    files = wait_for(parent, "Looking for images…", lambda _: list(found))
    show_status(parent, "".join(passed_over))
    prepared = intake.prepare_files(case, files, case.settings, jobs=None)

    def job() -> Callable[[], object]:
        one = next(prepared)
        return lambda: added.append(intake.store_file(case, one))

    line = JobQueue(parent)
    try:
        line.start([job] * len(files))
        wait_for_queue(parent, "Adding the prints…", line)
    finally:
        line.close()
        prepared.close()
        line.deleteLater()
    remarks = [f"{one.file}: {problem}" for one in added for problem in one.problems]
    if duplicates := sum(bool(one.same_as) for one in added):
        remarks.insert(0, f"Duplicates, kept once: {duplicates:,}.")
    if remarks:
        show_message(parent, "Not everything was added", "\n".join(remarks))
