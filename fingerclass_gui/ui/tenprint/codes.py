"""Beside the card: its codes, the others to search, its warnings, and what can't be told."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from fingerclass_gui.domain.positions import finger_words
from fingerclass_gui.domain.tenprint import Tenprint
from fingerclass_gui.ui.widgets import Text, button


class _Code(QFrame):
    def __init__(self, title: str, copy: QAction) -> None:
        super().__init__()
        self.setObjectName("card")
        self.code, self.others = Text(scale=1.6, bold=True), _paragraph("muted")
        font = self.code.font()
        font.setFamilies(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).families())
        self.code.setFont(font)
        self.code.setAccessibleDescription(title)
        self.code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        head = QHBoxLayout()
        head.addWidget(Text(title, "muted", 0.85, bold=True), 1)
        head.addWidget(copier := button(copy))
        copier.setAccessibleName(copy.text())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(11, 4, 6, 9)
        layout.setSpacing(2)
        layout.addLayout(head)
        layout.addWidget(self.code)
        layout.addWidget(self.others)


class CodesPanel(QScrollArea):
    def __init__(self, copy_ncic: QAction, copy_henry: QAction) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("The card’s codes and warnings")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.ncic, self.henry = _Code("NCIC FPC", copy_ncic), _Code("HENRY PRIMARY", copy_henry)
        self.warnings, self.notes = _paragraph("warning"), _paragraph("muted")
        panel = QWidget()
        panel.setObjectName("panel")
        layout = QVBoxLayout(panel)
        layout.setContentsMargins(10, 10, 10, 10)
        layout.setSpacing(10)
        for part in (self.ncic, self.henry, self.warnings, self.notes):
            layout.addWidget(part)
        layout.addStretch()
        self.setWidget(panel)
        self.setFixedWidth(self.ncic.code.fontMetrics().horizontalAdvance("M" * 20) + 64)

    def show_card(self, card: Tenprint) -> None:
        self.ncic.code.say(card.ncic)
        others = [f"{code}\n    {words}" for code, words in card.ncic_references]
        self.ncic.others.say("\n".join(["Also search:", *others] if others else []))
        self.henry.code.say(card.henry)
        primaries = ", ".join(card.henry_references)
        self.henry.others.say(primaries and f"Also search: {primaries}")
        if card.warnings:
            self.warnings.say("\n\n".join(f"⚑ {one.text}" for one in card.warnings), "warning")
        elif compared := sum(
            bool(f.best(plain=False) and f.best(plain=True)) for f in card.fingers
        ):
            self.warnings.say(f"✓ Rolled and slap agree on {compared} of 10 fingers", "good")
        else:
            self.warnings.say("No finger has both a rolled print and a slap to compare.", "muted")
        notes = [f"? {one.text}" for one in card.untold]
        if unsure := ", ".join(finger_words(one.fingers[0]) for one in card.unsure):
            notes.append(f"Unsure details: {unsure}. Point at a finger for the reasons.")
        if card.unplaced:
            notes.append(f"Prints of this subject that are on no finger: {len(card.unplaced)}.")
        self.notes.say("\n\n".join(notes))


def _paragraph(tone: str) -> Text:
    text = Text(tone=tone)
    text.setWordWrap(True)
    text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return text
