"""What stands in the canvas's place when there is no print to show."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from fingerclass_gui.formats.reading import FORMAT_NAMES
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.widgets import Text


class Welcome(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._emblem = QLabel()
        self.heading = Text(scale=1.7, bold=True)
        self.detail = Text(tone="muted", scale=1.1)
        self._buttons = QHBoxLayout()
        self._buttons.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(40, 0, 40, 40)
        layout.setSpacing(14)
        layout.addStretch()
        for label in (self._emblem, self.heading, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            label.setWordWrap(True)
            layout.addWidget(label)
        layout.addLayout(self._buttons)
        layout.addStretch()
        self.invite()

    def offer(self, commands: Iterable[QAction]) -> None:
        for command in commands:
            push = QPushButton(command.iconText())
            push.setToolTip(command.toolTip())
            push.setMinimumSize(120, 32)
            push.clicked.connect(command.trigger)
            self._buttons.addWidget(push)

    def invite(self) -> None:
        detail = f"Drop files or folders here: {FORMAT_NAMES}.\nYour originals are never changed."
        self.say("Open some prints", detail)

    def say(self, heading: str, detail: str) -> None:
        self._emblem.setPixmap(icon("print").pixmap(QSize(84, 84), self.devicePixelRatio()))
        self.heading.setText(heading)
        self.detail.setText(detail)
