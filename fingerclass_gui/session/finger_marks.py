"""Marking a subject's fingers missing or scarred, with undo."""

from typing import NamedTuple

from fingerclass_gui.casework.subjects import mark_finger
from fingerclass_gui.domain.cases import Condition
from fingerclass_gui.store.case import Case


class _Step(NamedTuple):
    finger: int
    before: Condition | None
    after: Condition


class FingerMarks:
    """For the subject with this key. A step is made only once the case has kept it."""

    def __init__(self, case: Case, key: str) -> None:
        self._case, self._key = case, key
        self.done: list[_Step] = []
        self.undone: list[_Step] = []

    def mark(self, finger: int, condition: Condition) -> None:
        before = self._case.state.conditions.get((self._key, finger))
        mark_finger(self._case, self._key, finger, condition)
        self.done.append(_Step(finger, before, condition))
        self.undone.clear()

    def undo(self) -> None:
        step = self.done[-1]
        mark_finger(self._case, self._key, step.finger, step.before, "undo mark finger")
        self.undone.append(self.done.pop())

    def redo(self) -> None:
        step = self.undone[-1]
        mark_finger(self._case, self._key, step.finger, step.after, "redo mark finger")
        self.done.append(self.undone.pop())
