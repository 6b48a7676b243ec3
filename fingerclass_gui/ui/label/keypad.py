"""A column of choices, each beside its key. A click does what the key does."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QWidget

from fingerclass_gui.ui.widgets import Text


class Keypad(QWidget):
    def __init__(
        self,
        choices: Iterable[tuple[str, str, Callable[[], object]]],
        columns: int = 1,
        height: int = 24,
    ) -> None:
        super().__init__()
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for number, (key, words, choose) in enumerate(choices):
            choice = QPushButton()
            choice.setObjectName("choice")
            choice.setAccessibleName(f"{words or key}: key {key}")
            choice.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Space must never press one
            choice.setMinimumHeight(height)
            choice.clicked.connect(lambda _=False, choose=choose: choose())
            cap = Text(key, scale=0.9, bold=True)
            cap.setObjectName("cap")
            row = QHBoxLayout(choice)
            row.setContentsMargins(4, 0, 0, 0)
            row.setSpacing(7)
            row.addWidget(cap, alignment=Qt.AlignmentFlag.AlignVCenter)
            row.addWidget(Text(words, scale=1.15 if height > 30 else 1.0), 1)
            grid.addWidget(choice, *divmod(number, columns))

    def add_below(self, other: QWidget) -> None:
        self._grid.addWidget(other, self._grid.rowCount(), 0, 1, -1)
