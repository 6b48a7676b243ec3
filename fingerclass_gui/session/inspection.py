"""The print on the canvas, whose verdict follows its corrections."""

from dataclasses import replace

from fingerclass_gui.api import Analysis, Kind, Mark, Point, Result, Settings, Verdict, to_record
from fingerclass_gui.casework.verdicts import brief_of
from fingerclass_gui.formats.records import Record
from fingerclass_gui.session.entries import Entry, edited_verdict
from fingerclass_gui.session.marking import Marking


class Inspection(Marking):
    def __init__(
        self, entry: Entry, analysis: Analysis, machine: Verdict, settings: Settings
    ) -> None:
        super().__init__(analysis.print, entry.history, analysis.marks)
        self.entry, self.analysis, self.machine, self.settings = entry, analysis, machine, settings
        self.edited: Verdict | None = None
        self._changed()

    @property
    def verdict(self) -> Verdict:
        return self.edited or self.machine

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
        self.edited = edited_verdict(self.analysis, self.settings, self.history.current)
        self.entry.edited = brief_of(self.edited) if self.edited else None
        super()._changed()
