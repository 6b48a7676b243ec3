"""The Tenprint workspace's commands on the card that shows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from fingerclass_gui.domain.cases import Condition
from fingerclass_gui.domain.tenprint import Tenprint
from fingerclass_gui.session.finger_marks import FingerMarks
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.tenprint.card import CardView
from fingerclass_gui.ui.widgets import action


class CardCommands(QObject):
    def __init__(self, owner: QWidget, view: CardView, inspect: Callable[[int], None]) -> None:
        super().__init__(owner)
        self._view, self._inspect = view, inspect
        self._shown: tuple[Tenprint, FingerMarks] | None = None
        make = partial(action, owner)
        tip = "Show the selected print in Inspect, as a double click does"
        self.inspect = make("Inspect Print", "Return; Enter", tip, self._open, icon=icon("print"))
        self.conditions = {
            condition: make(text, key, tip, partial(self._mark, condition), checked=False)
            for condition, text, key, tip in (
                (Condition.MISSING, "Missing", "X", "The selected finger is amputated or missing"),
                (Condition.SCARRED, "Scarred", "S", "The selected finger’s pattern is destroyed"),
            )
        }
        undo, redo = (partial(self._step, step) for step in (FingerMarks.undo, FingerMarks.redo))
        self.undo = make("Undo", "Ctrl+Z", "Take back the last mark", undo, icon=icon("undo"))
        self.redo = make("Redo", "Ctrl+Shift+Z; Ctrl+Y", "Make it again", redo, icon=icon("redo"))
        ncic, henry = (partial(self._copy, code) for code in ("ncic", "henry"))
        self.copies = [
            make("Copy NCIC Code", "Ctrl+C", "Copy the NCIC code", ncic),
            make("Copy Henry Primary", "Ctrl+Shift+C", "Copy the Henry primary", henry),
        ]
        for command in self.copies:
            command.setIconText("Copy")
        view.selected.connect(self._refresh)
        view.opened.connect(self.inspect.trigger)
        self._refresh()

    def work_on(self, shown: tuple[Tenprint, FingerMarks] | None) -> None:
        self._shown = shown
        self._refresh()

    def _open(self) -> None:
        if self._shown and (impression := self._view.current.impression):
            self._inspect(impression.print_id)

    def _mark(self, condition: Condition) -> None:
        on, number = self.conditions[condition].isChecked(), self._view.current.number
        self._step(lambda marks: marks.mark(number, condition if on else Condition.PRESENT))

    def _step(self, step: Callable[[FingerMarks], None]) -> None:
        try:
            if self._shown:
                step(self._shown[1])
        finally:
            self._refresh()

    def _copy(self, code: str) -> None:
        if self._shown:
            QGuiApplication.clipboard().setText(getattr(self._shown[0], code))

    def _refresh(self) -> None:
        card, marks = self._shown or (None, None)
        tile = self._view.current
        for command in (*self.conditions.values(), *self.copies):
            command.setEnabled(card is not None)
        for condition, command in self.conditions.items():
            command.setChecked(bool(card and card.fingers[tile.number - 1].condition is condition))
        self.inspect.setEnabled(bool(card and tile.impression))
        self.undo.setEnabled(bool(marks and marks.done))
        self.redo.setEnabled(bool(marks and marks.undone))
