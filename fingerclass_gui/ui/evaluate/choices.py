"""The bar that says what is compared with what, at which level, on which labels."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QComboBox, QToolBar

from fingerclass_gui.casework.sources import Source, name_of
from fingerclass_gui.domain.labels import COMPARED, DETAILS, Level
from fingerclass_gui.ui.evaluate.switch import switch
from fingerclass_gui.ui.widgets import Text, action


class SourceBox(QComboBox):
    """`chosen` is None until the user chooses."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.chosen: Source | None = None
        self._sources: list[Source] = []
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setMinimumContentsLength(17)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(self._choose)

    def offer(self, sources: Sequence[Source], in_force: Source) -> None:
        if list(sources) != self._sources:
            self._sources = list(sources)
            self.clear()
            self.addItems([name_of(source) for source in sources])
        self.setCurrentIndex(sources.index(in_force))

    def open(self) -> None:
        if self.isVisible():
            self.setFocus()
            self.showPopup()

    def _choose(self, at: int) -> None:
        self.chosen = self._sources[at]


class Choices(QToolBar):
    """`level` is None until the user chooses one."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(18, 18))
        self.level: Level | None = None
        self.predicted, self.truth = SourceBox("What is evaluated"), SourceBox("The truth")
        for words, box in (("Compare", self.predicted), ("against", self.truth)):
            text = Text(words)
            text.setContentsMargins(6, 0, 6, 0)
            self.addWidget(text)
            self.addWidget(box)
            box.activated.connect(self.changed)
        self.addSeparator()
        self._levels = QActionGroup(self)
        for number, level in enumerate(COMPARED, 1):
            tip = f"Compare at the {level} level, with {len(level.classes)} classes"
            if level in DETAILS:
                tip = f"Compare the FBI’s {level.words}, wherever the truth has one"
            words, choose = level.words.title(), partial(self._choose, level)
            self._levels.addAction(
                action(self, words, f"Ctrl+{number}", tip, choose, checked=False)
            )
        self.addActions(self._levels.actions())
        self.addSeparator()
        tip = "Also count the labels given after a verdict was seen"
        self.assisted = action(self, "Include Assisted", "A", tip, self.changed.emit, checked=False)
        self.addWidget(switch(self.assisted))
        self.commands = [
            action(
                self, "Choose What to Compare", "P", "Choose what is evaluated", self.predicted.open
            ),
            action(self, "Choose the Truth", "T", "Choose the truth", self.truth.open),
            *self._levels.actions(),
            self.assisted,
        ]

    def show_level(self, level: Level) -> None:
        self._levels.actions()[COMPARED.index(level)].setChecked(True)

    def forget(self) -> None:
        self.level = self.predicted.chosen = self.truth.chosen = None
        self.assisted.setChecked(False)

    def _choose(self, level: Level) -> None:
        self.level = level
        self.changed.emit()
