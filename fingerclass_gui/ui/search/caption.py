"""One line of text that ends in an ellipsis where it does not fit."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent

from fingerclass_gui.ui.widgets import Text, plain_tip


class Caption(Text):
    """Its tooltip has the whole text."""

    def write(self, words: str) -> None:
        self.setText(words)
        self.setToolTip(plain_tip(words))

    @property
    def shown(self) -> str:
        room = self.contentsRect().width()
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, room)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            flags = self.alignment() | Qt.TextFlag.TextSingleLine
            painter.drawText(self.contentsRect(), flags, self.shown)
