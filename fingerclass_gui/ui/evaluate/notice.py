"""What stands in a view's place while it has nothing to show: why, and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from fingerclass_gui.ui.widgets import Text, push_button


class Page(QStackedWidget):
    """`content`, or a notice with a button for some of `commands`."""

    def __init__(self, content: QWidget, *commands: QAction) -> None:
        super().__init__()
        self.heading, self.advice = Text(scale=1.45, bold=True), Text(tone="muted")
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
