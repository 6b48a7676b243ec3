"""Undo and redo of the corrections to one print."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from fingerclass_gui.domain.cases import UNEDITED, Edit


class Shared(Protocol):
    """A change that keeps itself in the case, and steps every history that it is in."""

    def undo(self) -> None: ...

    def redo(self) -> None: ...


class _Step(NamedTuple):
    words: str
    edit: Edit
    shared: Shared | None = None


class History:
    """`current` may run ahead of the last recorded change while a drag is in progress.

    `keep` is given each change, undo and redo, with its words, before it takes effect. If it
    raises, nothing has changed.
    """

    def __init__(
        self, start: Edit = UNEDITED, keep: Callable[[Edit, str], None] = lambda *_: None
    ) -> None:
        self.current, self._keep = start, keep
        self._done = [_Step("", start)]
        self._undone: list[_Step] = []

    @property
    def recorded(self) -> Edit:
        """How things stood before any drag in progress."""
        return self._done[-1].edit

    @property
    def previous(self) -> Edit:
        """How things stood before the drag in progress, or else before the last change."""
        return self._done[-2:][0].edit if self.current == self.recorded else self.recorded

    @property
    def undo_words(self) -> str:
        """What undo would take back, if anything."""
        return self._done[-1].words

    @property
    def redo_words(self) -> str:
        return self._undone[-1].words if self._undone else ""

    @property
    def last_shared(self) -> Shared | None:
        return self._done[-1].shared

    @property
    def next_shared(self) -> Shared | None:
        return self._undone[-1].shared if self._undone else None

    def record(self, words: str, *, join: bool = False) -> None:
        """Make one undoable change of what has happened since the last, or `join` it to that."""
        edit = self.current
        self.abandon()
        if edit != self.current:
            self._keep(edit, words)
            if join and self.undo_words == words:
                self._done.pop()
            self.push(words, edit)

    def push(self, words: str, edit: Edit, shared: Shared | None = None) -> None:
        """Add a step that has been kept already."""
        self._done.append(_Step(words, edit, shared))
        self._undone.clear()
        self.abandon()

    def abandon(self) -> None:
        """Drop whatever has not been recorded."""
        self.current = self.recorded

    def undo(self) -> None:
        if self.last_shared:
            self.last_shared.undo()
        elif self.undo_words:
            self._keep(self._done[-2].edit, f"undo {self.undo_words}")
            self.step_back()
        self.abandon()

    def redo(self) -> None:
        if self.next_shared:
            self.next_shared.redo()
        elif self.redo_words:
            self._keep(self._undone[-1].edit, f"redo {self.redo_words}")
            self.step_forward()
        self.abandon()

    def step_back(self) -> None:
        self._undone.append(self._done.pop())
        self.abandon()

    def step_forward(self) -> None:
        self._done.append(self._undone.pop())
        self.abandon()
