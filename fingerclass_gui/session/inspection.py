"""The print on the canvas, whose verdict follows its corrections."""

from dataclasses import replace

from fingerclass_gui.api import (
    Analysis,
    Kind,
    Mark,
    Point,
    Result,
    Settings,
    Verdict,
    to_record,
)
from fingerclass_gui.casework.verdicts import brief_of, verdict_on
from fingerclass_gui.domain.cases import UNEDITED
from fingerclass_gui.domain.settings import AnyMethod
from fingerclass_gui.formats.records import Record
from fingerclass_gui.session.entries import Entry
from fingerclass_gui.session.marking import Marking


class Inspection(Marking):
    """`machine` and `edited` are by the `viewed` method, which need not be the case's own."""

    def __init__(self, entry: Entry, analysis: Analysis, settings: Settings) -> None:
        super().__init__(analysis.print, entry.history, analysis.marks)
        self.entry, self.analysis, self.settings = entry, analysis, settings
        self.view(settings.method)

    @property
    def verdict(self) -> Verdict:
        return self.edited or self.machine

    def view(self, method: AnyMethod) -> None:
        self.machine = verdict_on(self.analysis, replace(self.settings, method=method))
        self.viewed = method
        self._changed()

    def by(self, method: AnyMethod) -> Verdict:
        """A method's verdict on the print as it now stands."""
        edit, settings = self.history.current, replace(self.settings, method=method)
        return verdict_on(self.analysis, settings, edit)

    def record(self) -> Record:
        """The verdict in force as `classify` would write it, with the machine's beside it."""
        source, frame = self.print.source, self.frame
        machine = to_record(Result(source.file, source, self.machine))
        if not self.edited:
            return {**machine, "edited": False}
        shown = replace(source, width=round(frame.width), height=round(frame.height))
        edited = to_record(Result(source.file, shown, self.edited))
        return {**edited, "edited": True, "turn": frame.turn, "machine": machine}

    def _mark(self, kind: Kind, point: Point, others: tuple[Mark, ...]) -> Mark:
        return self.analysis.mark_at(kind, super()._mark(kind, point, others).point, others)

    def _changed(self) -> None:
        self.edited = None if self.history.current == UNEDITED else self.by(self.viewed)
        self.entry.edited = None
        if self.edited:
            own = self.viewed == self.settings.method
            self.entry.edited = brief_of(self.edited if own else self.by(self.settings.method))
        super()._changed()
