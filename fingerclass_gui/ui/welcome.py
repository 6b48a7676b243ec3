"""What stands in the canvas's place when there is no print to show."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from fingerclass_gui.formats.reading import FORMAT_NAMES
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.widgets import Text, push_button

LATEST = 4  # recent cases offered


class Welcome(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._emblem = QLabel()
        self.heading = Text(scale=1.7, bold=True)
        self.detail = Text(tone="muted", scale=1.1)
        self._starts, self._hidden, self.recent = QWidget(), QWidget(), QWidget()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 0, 20, 30)
        layout.setSpacing(12)
        layout.addStretch()
        for label in (self._emblem, self.heading, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            label.setWordWrap(True)
            layout.addWidget(label)
        self._recent_title = Text("RECENT CASES", "muted", 0.85, bold=True)
        self._rows = QHBoxLayout(self._starts), QHBoxLayout(self._hidden), QVBoxLayout(self.recent)
        for group in (self._starts, self._hidden, self.recent):
            layout.addWidget(group, alignment=Qt.AlignmentFlag.AlignHCenter)
        self._rows[2].addWidget(self._recent_title, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()
        self.invite(has_prints=False)

    def offer(self, starts: Iterable[QAction], when_hidden: Iterable[QAction]) -> None:
        for row, commands in zip(self._rows, (starts, when_hidden), strict=False):
            for command in commands:
                row.addWidget(push_button(command))

    def offer_cases(self, commands: list[QAction]) -> None:
        for old in self.recent.findChildren(QPushButton):
            old.hide()
            old.deleteLater()
        for command in commands[:LATEST]:
            link = push_button(command)
            link.setObjectName("link")
            link.style().polish(link)  # it was styled as a plain button when it was measured
            self._rows[2].addWidget(link)
        self._recent_title.setVisible(bool(commands))

    def invite(self, *, has_prints: bool) -> None:
        if has_prints:
            self.say("Choose a print", "Pick one from the list, or press J.")
            return
        detail = f"Drop files or folders here. Your originals are never changed.\n{FORMAT_NAMES}."
        self.say("Open some prints", detail)
        self._starts.show()
        self.recent.show()

    def withhold(self, *, in_package: bool) -> None:
        if in_package:
            self.say("This is a blind package", "Its prints can be labelled, but not inspected.")
        else:
            self.say("Hidden until you label it", "Its verdict could sway your label.")
        self._hidden.show()

    def say(self, heading: str, detail: str) -> None:
        self._emblem.setPixmap(icon("print").pixmap(QSize(84, 84), self.devicePixelRatio()))
        self.heading.setText(heading)
        self.detail.setText(detail)
        for group in (self._starts, self._hidden, self.recent):
            group.hide()
