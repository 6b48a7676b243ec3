"""Keeping the panels in step with a drag, without redrawing them for every move of the mouse."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

PACE_MS = 50  # text that changes faster cannot be read


class Paced(QTimer):
    def __init__(self, parent: QObject, refresh: Callable[[], None]) -> None:
        super().__init__(parent, singleShot=True, interval=PACE_MS)
        self._refresh, self._owed = refresh, False
        self.timeout.connect(self._catch_up)

    def ask(self, *, dragging: bool) -> None:
        """Refresh now, unless a drag had that done a moment ago: then once that moment is over."""
        self._owed = dragging and self.isActive()
        if not self._owed:
            if dragging:
                self.start()
            else:
                self.stop()
            self._refresh()

    def _catch_up(self) -> None:
        if self._owed:
            self.ask(dragging=True)
