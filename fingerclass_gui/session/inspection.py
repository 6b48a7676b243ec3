"""The print on the canvas, and every way of correcting it. Points are given as displayed."""

from collections.abc import Callable
from dataclasses import replace

from fingerclass_gui.api import Analysis, Kind, Mark, Point, Result, Settings, Verdict, to_record
from fingerclass_gui.domain.frame import Frame
from fingerclass_gui.formats.records import Record
from fingerclass_gui.session.edits import UNEDITED, Edit
from fingerclass_gui.session.entries import Entry, edited_verdict, summarise


class Inspection:
    """Calls each of its `listeners` after every change."""

    def __init__(self, entry: Entry, analysis: Analysis, settings: Settings) -> None:
        self.entry, self.analysis, self.settings = entry, analysis, settings
        self.history = entry.history
        self.selected: int | None = None
        self.listeners: list[Callable[[], None]] = []
        summary = summarise(analysis, settings, self.history.current)
        assert summary.result.verdict
        self.machine = summary.result.verdict
        entry.result, entry.thumbnail = summary.result, summary.thumbnail
        entry.edited = summary.edited

    @property
    def verdict(self) -> Verdict:
        return self.entry.edited or self.machine

    @property
    def frame(self) -> Frame:
        print_ = self.analysis.print
        return Frame(print_.width, print_.height, self.history.current.turn)

    @property
    def marks(self) -> tuple[Mark, ...]:
        """The points in force, on the unturned image. `selected` is a place in these."""
        edited = self.history.current.marks
        return self.analysis.marks if edited is None else edited

    def select(self, number: int | None) -> None:
        self.selected = number
        self._tell()

    def select_next(self) -> None:
        if self.marks:
            self.select(0 if self.selected is None else (self.selected + 1) % len(self.marks))

    def add(self, kind: Kind, point: Point) -> None:
        self.selected = len(self.marks)
        self._set_marks(*self.marks, self._mark(kind, point, self.marks))
        self._record(f"add {kind}")

    def drag_to(self, point: Point) -> None:
        """Move the selected point. `drop` makes one undoable change of the whole drag."""
        if self.selected is not None:
            before, after = self.marks[: self.selected], self.marks[self.selected + 1 :]
            moved = self._mark(self.marks[self.selected].kind, point, before + after)
            self._set_marks(*before, moved, *after)
            self._changed()

    def drop(self) -> None:
        if self.selected is not None:
            self._record(f"move {self.marks[self.selected].kind}")

    def abandon(self) -> None:
        """Put a point that is being dragged back."""
        self.history.abandon()
        self._changed()

    def nudge(self, right: float, down: float) -> None:
        if self.selected is not None:
            at = self.frame.displayed(self.marks[self.selected].point)
            self.drag_to(Point(at.x + right, at.y + down))
            self.drop()

    def delete(self) -> None:
        if self.selected is not None:
            marks = list(self.marks)
            gone = marks.pop(self.selected)
            self.selected = None
            self._set_marks(*marks)
            self._record(f"delete {gone.kind}")

    def turn_to(self, degrees: float) -> None:
        """Turn the print to `degrees` anticlockwise of how it was scanned."""
        turn = round(180 - (180 - degrees) % 360, 1)
        self.history.current = replace(self.history.current, turn=turn)
        self._record("turn")

    def turn_by(self, degrees: float) -> None:
        self.turn_to(self.history.current.turn + degrees)

    def reset(self) -> None:
        """Go back to the machine's result. This too can be undone."""
        self.selected = None
        self.history.current = UNEDITED
        self._record("reset")

    def undo(self) -> None:
        self.selected = None
        self.history.undo()
        self._changed()

    def redo(self) -> None:
        self.selected = None
        self.history.redo()
        self._changed()

    def record(self) -> Record:
        """The verdict in force as `classify` would write it, with the machine's beside it."""
        source, frame = self.analysis.print.source, self.frame
        machine = to_record(Result(source.file, source, self.machine))
        if not self.entry.edited:
            return {**machine, "edited": False}
        shown = replace(source, width=round(frame.width), height=round(frame.height))
        edited = to_record(Result(source.file, shown, self.verdict))
        return {**edited, "edited": True, "turn": frame.turn, "machine": machine}

    def _mark(self, kind: Kind, point: Point, others: tuple[Mark, ...]) -> Mark:
        at, print_ = self.frame.on_image(point), self.analysis.print
        x = min(max(round(at.x, 1), 0.0), print_.width - 1.0)
        y = min(max(round(at.y, 1), 0.0), print_.height - 1.0)
        return self.analysis.mark_at(kind, Point(x, y), others)

    def _set_marks(self, *marks: Mark) -> None:
        own = None if marks == self.analysis.marks else marks
        self.history.current = Edit(own, self.history.current.turn)

    def _record(self, words: str) -> None:
        self.history.record(words)
        self._changed()

    def _changed(self) -> None:
        self.entry.edited = edited_verdict(self.analysis, self.settings, self.history.current)
        self._tell()

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()
