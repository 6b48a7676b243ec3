"""Undo and redo of the corrections to one print."""

from collections.abc import Callable

from fingerclass_gui.domain.cases import UNEDITED, Edit


class History:
    """`current` may run ahead of the last recorded change while a drag is in progress.

    `keep` is given each change, undo and redo, with its words, before it takes effect. If it
    raises, nothing has changed.
    """

    def __init__(
        self, start: Edit = UNEDITED, keep: Callable[[Edit, str], None] = lambda *_: None
    ) -> None:
        self.current, self._keep = start, keep
        self._done = [("", start)]
        self._undone: list[tuple[str, Edit]] = []

    @property
    def undo_words(self) -> str:
        """What undo would take back, if anything."""
        return self._done[-1][0]

    @property
    def redo_words(self) -> str:
        return self._undone[-1][0] if self._undone else ""

    def record(self, words: str, *, join: bool = False) -> None:
        """Make one undoable change of what has happened since the last, or `join` it to that."""
        edit = self.current
        self.abandon()
        if edit != self.current:
            self._keep(edit, words)
            if join and self.undo_words == words:
                self._done.pop()
            self._done.append((words, edit))
            self._undone.clear()
            self.abandon()

    def abandon(self) -> None:
        """Drop whatever has not been recorded."""
        self.current = self._done[-1][1]

    def undo(self) -> None:
        if self.undo_words:
            self._keep(self._done[-2][1], f"undo {self.undo_words}")
            self._undone.append(self._done.pop())
        self.abandon()

    def redo(self) -> None:
        if self.redo_words:
            self._keep(self._undone[-1][1], f"redo {self.redo_words}")
            self._done.append(self._undone.pop())
        self.abandon()
