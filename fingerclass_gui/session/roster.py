"""The entries of the print list, kept in step with a case, and the work that fills them in."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from fingerclass_gui.api import Analysis, Case, Result, Settings, Verdict, analyse
from fingerclass_gui.batch.job import explain
from fingerclass_gui.casework import intake
from fingerclass_gui.casework.blinding import hidden
from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.casework.recutting import Standing
from fingerclass_gui.casework.verdicts import (
    brief_of,
    keep_verdict,
    thumbnail_of,
    unclassified,
    verdict_on,
)
from fingerclass_gui.domain.cases import UNEDITED, CasePrint, Edit
from fingerclass_gui.domain.labels import Rater, Role
from fingerclass_gui.session.edits import History
from fingerclass_gui.session.entries import Entry
from fingerclass_gui.session.revisions import Revision
from fingerclass_gui.store import bodies

# Slow work for any thread. It returns the quick remainder, to be called on the case's own.
Job = Callable[[], Callable[[], object]]


class Roster:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.duplicates: list[intake.Added] = []
        self.listeners: list[Callable[[], None]] = []
        self._refused: dict[tuple[str, int], Entry] = {}
        self._stored: dict[int, Entry] = {}
        self._waiting: dict[str, Entry] = {}
        self.sync()

    @property
    def entries(self) -> list[Entry]:
        stored = (self._stored[n] for n in self.case.state.prints if n in self._stored)
        every = [*self._refused.values(), *stored, *self._waiting.values()]
        return sorted(every, key=lambda entry: (entry.place, entry.index))

    def sync(self) -> None:
        """Catch up with the case."""
        case, state = self.case, self.case.state
        briefs, unseen, rater = (
            case.briefs(state.settings),
            hidden(case),
            Rater(Role.EXAMINER, case.examiner),
        )
        for number, print_ in state.prints.items():
            entry = self._entry(number)
            entry.part, entry.mirrored = print_.part, print_.cut.region.mirrored
            entry.lapsed = state.labels.lapsed_on(number)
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
        else:
            self._refused = {key: one for key, one in self._refused.items() if one is not entry}

    def forget_edited_verdicts(self) -> None:
        for entry in self._stored.values():
            entry.edited = None

    def retry(self) -> None:
        for entry in (*self._stored.values(), *self._waiting.values()):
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
        return self._examine(self.case.state.every_print[entry.print_id or 0], settings)

    def revise(self, words: str, wanted: Mapping[int, Standing], beside: int | None = None) -> None:
        """Cut prints anew, as one undoable step. `listeners` hear of it, and of each undo."""
        revision = Revision(self.case, words, wanted, self._revised)
        revision.make(lambda number: self._entry(number).history, beside)

    def _revised(self, numbers: set[int]) -> None:
        for number in numbers:
            self._entry(number).edited = self._entry(number).error = None
        self.sync()
        for listener in self.listeners:
            listener()

    def _examine(self, print_: CasePrint, settings: Settings) -> tuple[Analysis, Verdict] | str:
        try:
            analysis = analyse(load_print(self.case, print_, settings.ppi))
            return analysis, verdict_on(analysis, settings)
        except Exception as error:
            return explain(error)

    def _classify(self, entry: Entry, settings: Settings, edit: Edit) -> Callable[[], object]:
        print_ = self.case.state.every_print[entry.print_id or 0]
        outcome = self._examine(print_, settings)
        if isinstance(outcome, str):
            return partial(setattr, entry, "error", outcome)
        analysis, verdict = outcome
        edited = edit != UNEDITED and verdict_on(analysis, settings, edit)
        result = Result(entry.file, analysis.print.source, verdict)
        thumbnail = thumbnail_of(analysis.print)

        def keep() -> None:
            keep_verdict(self.case, print_, result, thumbnail, settings)
            state = self.case.state
            now = entry.history.current, state.settings, state.every_print[print_.id].cut
            if edited and (edit, settings, print_.cut) == now:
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
        for record, reason in added.refused:
            row = Entry(entry.file, sys.maxsize, error=reason, part=f"image {record + 1}")
            row.place = entry.place
            self._refused.setdefault((entry.file, record), row)
        entry.print_id = added.prints[0]
        if entry.print_id not in self._stored:
            entry.history = self._history(entry.print_id)
            entry.part = self.case.state.prints[entry.print_id].part
            entry.machine = self.case.briefs(self.case.state.settings).get(entry.print_id)
        return self._stored.setdefault(entry.print_id, entry)

    def _entry(self, number: int) -> Entry:
        if number not in self._stored:
            print_, history = self.case.state.every_print[number], self._history(number)
            self._stored[number] = Entry(print_.files[0], print_.index, number, history=history)
            kin = (self._stored.get(n) for n in self.case.state.originals[print_.sha256])
            self._stored[number].place = next(entry for entry in kin if entry).place
        return self._stored[number]

    def _history(self, number: int) -> History:
        return History(self.case.state.edits.get(number, UNEDITED), partial(self._keep, number))

    def _keep(self, number: int, edit: Edit, words: str) -> None:
        self.case.record("edit", print=number, action=words, **bodies.from_edit(edit))
