"""The headline figures, as a column of cards."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QVBoxLayout, QWidget

from fingerclass_gui.report.wording import Headline
from fingerclass_gui.ui.widgets import Text, plain_tip


class Card(QFrame):
    def __init__(self, scale: float = 1.3) -> None:
        super().__init__()
        self.setObjectName("card")
        self.name = Text(tone="muted", scale=0.85, bold=True)
        self.value = Text(scale=scale, bold=True)
        self.detail = Text(tone="muted", scale=0.9)
        self.detail.setWordWrap(True)
        layout = QGridLayout(self)
        layout.setContentsMargins(11, 8, 11, 8)
        layout.setSpacing(2)
        layout.addWidget(self.name, 0, 0)
        layout.addWidget(self.value, 0, 1, Qt.AlignmentFlag.AlignRight)
        layout.addWidget(self.detail, 1, 0, 1, 2)

    def show_headline(self, headline: Headline) -> None:
        self.name.say(headline.name.upper())
        self.value.say(headline.value)
        self.detail.say(headline.detail)
        self.setToolTip(plain_tip(headline.meaning))


class Figures(QScrollArea):
    """Above the cards is a title, and below them what was left out."""

    def __init__(self) -> None:
        super().__init__()
        self.title = Text(scale=1.1, bold=True)
        self._cards = [Card(scale) for scale in (1.9, 1.3, 1.3, 1.3, 1.3)]
        self._heading = Text(tone="muted", scale=0.85, bold=True)
        self.left_out, self.notes = Text(), Text(tone="warning")
        panel = QWidget()
        panel.setObjectName("panel")
        self.column = QVBoxLayout()
        self.column.setSpacing(7)
        for part in (self.title, *self._cards, self._heading, self.left_out, self.notes):
            self.column.addWidget(part)
        for text in (self.title, self.left_out, self.notes):
            text.setWordWrap(True)
        self.notes.hide()
        self._heading.setContentsMargins(0, 6, 0, 0)
        layout = QVBoxLayout(panel)
        layout.setContentsMargins(10, 12, 10, 10)
        layout.addLayout(self.column)
        layout.addStretch()
        self.setWidget(panel)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.fontMetrics().height() * 21)
        self.setAccessibleName("Figures")

    @property
    def shown(self) -> dict[str, str]:
        return {c.name.text(): c.value.text() for c in self._cards if c.isVisibleTo(self)}

    def show_figures(self, headlines: Sequence[Headline], left_out: dict[str, int]) -> None:
        for at, card in enumerate(self._cards):
            card.setVisible(at < len(headlines))
            if at < len(headlines):
                card.show_headline(headlines[at])
        self._heading.say("LEFT OUT" if left_out else "")
        self.left_out.say("\n".join(f"{count:,} {reason}" for reason, count in left_out.items()))
