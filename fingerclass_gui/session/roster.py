"""The entries of the print list, kept in step with a case, and the work that fills them in."""

import os
from collections.abc import Callable, Iterable
from functools import partial

from fingerclass_gui.api import Analysis, Case, Result, Settings, Verdict, analyse, decide
from fingerclass_gui.batch.job import explain
from fingerclass_gui.casework import intake
from fingerclass_gui.casework.blinding import hidden
from fingerclass_gui.casework.verdicts import brief_of, load_print, unclassified, verdict_change
from fingerclass_gui.domain.cases import UNEDITED, Edit
from fingerclass_gui.domain.labels import Rater, Role
from fingerclass_gui.session.edits import History
from fingerclass_gui.session.entries import Entry
from fingerclass_gui.store import bodies

# Slow work for any thread. It returns the quick remainder, to be called on the case's own.
Job = Callable[[], Callable[[], object]]


class Roster:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.duplicates: list[intake.Added] = []
        self._stored: dict[int, Entry] = {}
        self._waiting: dict[str, Entry] = {}
        self.sync()

    @property
    def entries(self) -> list[Entry]:
        stored = (self._stored[n] for n in self.case.state.prints if n in self._stored)
        return sorted([*stored, *self._waiting.values()], key=lambda entry: entry.place)

    def sync(self) -> None:
        """Catch up with the case."""
        case, state = self.case, self.case.state
        briefs, unseen, rater = (
            case.briefs(state.settings),
            hidden(case),
            Rater(Role.EXAMINER, case.examiner),
        )
        for number in state.prints:
            entry = self._entry(number)
            entry.machine, entry.hidden = briefs.get(number), number in unseen
            entry.label = None if entry.hidden else state.labels.latest(rater, number)

    def expect(self, files: Iterable[str]) -> list[Entry]:
        """List files that are about to be added."""
        return [self._waiting.setdefault(f, Entry(f)) for f in map(os.path.abspath, files)]

    def remove(self, entry: Entry) -> None:
        """Take an entry off the list. The case keeps its image and its history."""
        if entry.print_id in self.case.state.prints:
            self.case.record("remove", prints=[entry.print_id])
        elif self._waiting.get(entry.file) is entry:
            del self._waiting[entry.file]

    def forget_edited_verdicts(self) -> None:
        for entry in self._stored.values():
            entry.edited = None

    def retry(self) -> None:
        for entry in self.entries:
            entry.error = None

    def jobs(self, also: Settings | None = None) -> list[Job]:
        """Add the waiting files, and make every verdict that is missing, by `also` too."""
        settings, entries = self.case.state.settings, self.entries
        missing = {print_.id for print_ in unclassified(self.case, settings)}
        jobs = [self.adding(e) for e in self._waiting.values() if not e.error]
        jobs += [
            partial(self._classify, entry, settings, entry.history.current)
            for entry in entries
            if not entry.error
            and (
                entry.print_id in missing
                or (entry.history.current != UNEDITED and not entry.edited)
            )
        ]
        if also and also != settings:
            others = (self._entry(print_.id) for print_ in unclassified(self.case, also))
            jobs += [partial(self._classify, entry, also, UNEDITED) for entry in others]
        return jobs

    def adding(self, entry: Entry) -> Job:
        """The job that adds a waiting file. Its remainder returns the entry that stands for it."""
        case, settings = self.case, self.case.state.settings
        return lambda: partial(self._store, entry, intake.prepare(case, entry.file, settings))

    def examine(self, entry: Entry, settings: Settings) -> tuple[Analysis, Verdict] | str:
        """A stored print's analysis and verdict, or why there are none. Safe on any thread."""
        try:
            stored = self.case.state.every_print[entry.print_id or 0]
            analysis = analyse(load_print(self.case, stored, settings.ppi))
            return analysis, decide(analysis, settings)
        except Exception as error:
            return explain(error)

    def _classify(self, entry: Entry, settings: Settings, edit: Edit) -> Callable[[], object]:
        outcome = self.examine(entry, settings)
        if isinstance(outcome, str):
            return partial(setattr, entry, "error", outcome)
        analysis, verdict = outcome
        edited = edit != UNEDITED and decide(analysis, settings, marks=edit.marks, turn=edit.turn)
        result = Result(entry.file, analysis.print.source, verdict)

        def keep() -> None:
            if entry.print_id and entry.print_id not in self.case.briefs(settings):
                self.case.record_all([verdict_change(entry.print_id, result, settings)])
            if edited and (edit, settings) == (entry.history.current, self.case.state.settings):
                entry.edited = brief_of(edited)

        return keep

    def _store(self, entry: Entry, prepared: intake.Prepared) -> Entry:
        if self._waiting.get(entry.file) is not entry:  # added already, or taken off the list
            return self._stored.get(entry.print_id or 0, entry)
        added = intake.store(self.case, prepared)
        entry.error = added.error
        if added.error:
            return entry
        del self._waiting[entry.file]
        if added.same_as:
            self.duplicates.append(added)
        entry.print_id = added.prints[0]
        if entry.print_id not in self._stored:
            entry.history = self._history(entry.print_id)
            entry.machine = self.case.briefs(self.case.state.settings).get(entry.print_id)
        return self._stored.setdefault(entry.print_id, entry)

    def _entry(self, number: int) -> Entry:
        if number not in self._stored:
            print_, history = self.case.state.prints[number], self._history(number)
            self._stored[number] = Entry(print_.files[0], print_.index, number, history=history)
            if print_.index and (page_before := self._stored.get(number - 1)):
                self._stored[number].place = page_before.place
        return self._stored[number]

    def _history(self, number: int) -> History:
        return History(self.case.state.edits.get(number, UNEDITED), partial(self._keep, number))

    def _keep(self, number: int, edit: Edit, words: str) -> None:
        self.case.record("edit", print=number, action=words, **bodies.from_edit(edit))
