"""A verdict at a glance: the class in words, its code, how sure it is, and any call for review."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from fingerclass_gui.domain.verdict import Verdict, percent
from fingerclass_gui.ui.widgets import Text

SURENESS = "About this share of held-out or training prints with such evidence were right."


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.owner = Text(tone="muted", scale=0.85, bold=True)
        self.heading = Text(scale=1.55, bold=True)
        self.details = Text(scale=1.1, bold=True)
        self.details.setWordWrap(True)
        self.code = Text(tone="accent")
        self.code.setWordWrap(True)
        self.status = Text(bold=True)
        self.sureness = Text(tone="muted", scale=0.9)
        self.sureness.setToolTip(SURENESS)
        top = QHBoxLayout()
        top.addWidget(self.owner, 1)
        top.addWidget(self.sureness)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(11, 9, 9, 9)
        layout.setSpacing(3)
        layout.addLayout(top)
        for part in (self.heading, self.details, self.code, self.status):
            layout.addWidget(part)
        layout.addStretch()

    def show_verdict(self, owner: str, verdict: Verdict, details: str) -> None:
        secondary = verdict.secondary
        self.owner.say(owner.upper())
        self.heading.say(secondary.pattern.words if secondary else "No class")
        self.details.say(details)
        self.code.say(f"{secondary} · {secondary.detail}" if secondary else "Unclassifiable")
        self.sureness.say(f"{percent(verdict.confidence)} sure" if verdict.confidence else "")
        if verdict.needs_review:
            self.status.say("⚑ Needs review", "warning")
        elif verdict.details.doubts:
            self.status.say("⚑ Details unsure", "warning")
        else:
            self.status.say("✓ No doubt raised", "good")
