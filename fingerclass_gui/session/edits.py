"""An examiner's corrections to one print, with undo and redo."""

from dataclasses import dataclass, field

from fingerclass_gui.domain.points import Mark


@dataclass(frozen=True)
class Edit:
    """The points on the unturned image (None while they are the machine's), and the turn."""

    marks: tuple[Mark, ...] | None = None
    turn: float = 0.0


UNEDITED = Edit()


@dataclass
class History:
    """`current` may run ahead of the last recorded change while a drag is in progress."""

    current: Edit = UNEDITED
    _done: list[tuple[str, Edit]] = field(default_factory=list)
    _undone: list[tuple[str, Edit]] = field(default_factory=list)

    @property
    def recorded(self) -> Edit:
        return self._done[-1][1] if self._done else UNEDITED

    @property
    def undo_words(self) -> str | None:
        """What undo would take back, if anything."""
        return self._done[-1][0] if self._done else None

    @property
    def redo_words(self) -> str | None:
        return self._undone[-1][0] if self._undone else None

    def record(self, words: str) -> None:
        """Make one undoable change of whatever has happened since the last."""
        if self.current != self.recorded:
            self._done.append((words, self.current))
            self._undone.clear()

    def abandon(self) -> None:
        """Drop whatever has not been recorded."""
        self.current = self.recorded

    def undo(self) -> None:
        if self._done:
            self._undone.append(self._done.pop())
        self.abandon()

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
        self.abandon()
