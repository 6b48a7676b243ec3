"""REWRITE THIS DOCSTRING.

What stands in a view's place while it has nothing to show: why, and what to do next.

What stands in the canvas's place when there is no print to show.
"""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from fingerclass_gui.formats.images.file_types import FORMAT_NAMES
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.widgets import TextLabel, push_button

MAX_RECENT_OFFERED = 4  # recent cases offered


class NoticeStack(QStackedWidget):
    """`content`, or a notice with a button for some of `commands`."""

    def __init__(self, content: QWidget, *commands: QAction) -> None:
        super().__init__()
        self.heading, self.advice = TextLabel(scale=1.45, bold=True), TextLabel(tone="muted")
        self._buttons = {command: push_button(command) for command in commands}
        notice, column, row = QWidget(), QVBoxLayout(), QHBoxLayout()
        column.setSpacing(12)
        column.addStretch(2)
        for text in (self.heading, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            text.setWordWrap(True)
            column.addWidget(text)
        row.addStretch()
        for button in self._buttons.values():
            row.addWidget(button)
        row.addStretch()
        column.addLayout(row)
        column.addStretch(3)
        layout = QHBoxLayout(notice)
        layout.addStretch(1)
        layout.addLayout(column, 2)
        layout.addStretch(1)
        self.addWidget(content)
        self.addWidget(notice)

    def show_content(self) -> None:
        self.setCurrentIndex(0)

    def show_notice(self, heading: str, advice: str, *offered: QAction) -> None:
        self.heading.say(heading)
        self.advice.say(advice)
        for command, button in self._buttons.items():
            button.setVisible(command in offered)
        self.setCurrentIndex(1)


class WelcomePage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._emblem = QLabel()
        self.heading = TextLabel(scale=1.7, bold=True)
        self.detail = TextLabel(tone="muted", scale=1.1)
        self._starts, self._hidden, self.recent = QWidget(), QWidget(), QWidget()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 0, 20, 30)
        layout.setSpacing(12)
        layout.addStretch()
        for label in (self._emblem, self.heading, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            label.setWordWrap(True)
            layout.addWidget(label)
        self._recent_title = TextLabel("RECENT CASES", "muted", 0.85, bold=True)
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
        for command in commands[:MAX_RECENT_OFFERED]:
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
