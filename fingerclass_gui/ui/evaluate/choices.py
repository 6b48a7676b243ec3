"""Choosing what Evaluate compares with what, at which level, and whose labels make the truth."""

from collections.abc import Sequence
from functools import partial

from PySide6 import QtWidgets
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QActionGroup

from fingerclass_gui.case.comparison import AnswerSource, source_name
from fingerclass_gui.domain.labels import COMPARED_LEVELS, DETAIL_LEVELS, Level
from fingerclass_gui.ui.layouts import ToolBar, vbox
from fingerclass_gui.ui.widgets import OkCancelButtons, TextLabel, action, check_box, describe

_FIRST = """A label given after a ruling, or after anyone has seen the figures, does not \
change the truth of a print that has two opinions. It is scored against that truth."""


class ChoicesBar(ToolBar):
    """The bar above the results. `level` is None until the user chooses one."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        make = partial(action, self)
        self.level: Level | None = None
        self.predicted, self.truth = SourceBox("What is evaluated"), SourceBox("The truth")
        for words, box in (("Compare", self.predicted), ("against", self.truth)):
            text = TextLabel(words)
            text.setContentsMargins(6, 0, 6, 0)
            self.addWidget(text)
            self.addWidget(box)
            box.activated.connect(self.changed)
        self._levels = QActionGroup(self)
        for number, level in enumerate(COMPARED_LEVELS, 1):
            tip = f"Compare at the {level} level, with {len(level.classes)} classes"
            if level in DETAIL_LEVELS:
                tip = f"Compare the FBI’s {level.words}, wherever the truth has one"
            words, choose = level.words.title(), partial(self._choose, level)
            self._levels.addAction(make(words, f"Ctrl+{number}", tip, choose, checked=False))
        self.add_groups(self._levels.actions())
        self.addSeparator()
        tip = "Also count the labels given after a verdict was seen"
        self.assisted = make("Include Assisted", "A", tip, self.changed.emit, checked=False)
        self.addWidget(check_box(self.assisted))
        self.commands = [
            make("Choose What to Compare", "P", "Choose what is evaluated", self.predicted.open),
            make("Choose the Truth", "T", "Choose the truth", self.truth.open),
            *self._levels.actions(),
            self.assisted,
        ]

    def show_level(self, level: Level) -> None:
        self._levels.actions()[COMPARED_LEVELS.index(level)].setChecked(True)

    def forget(self) -> None:
        self.level = self.predicted.chosen = self.truth.chosen = None
        self.assisted.setChecked(False)

    def _choose(self, level: Level) -> None:
        self.level = level
        self.changed.emit()


class SourceBox(QtWidgets.QComboBox):
    """A choice among sources of answers. `chosen` is None until the user chooses."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.chosen: AnswerSource | None = None
        self._sources: list[AnswerSource] = []
        describe(self, name)
        self.setMinimumContentsLength(17)
        self.setSizeAdjustPolicy(
            QtWidgets.QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.activated.connect(self._choose)

    def offer(self, sources: Sequence[AnswerSource], in_force: AnswerSource) -> None:
        if list(sources) != self._sources:
            self._sources = list(sources)
            self.clear()
            self.addItems([source_name(source) for source in sources])
        self.setCurrentIndex(sources.index(in_force))

    def open(self) -> None:
        if self.isVisible():
            self.setFocus()
            self.showPopup()

    def _choose(self, at: int) -> None:
        self.chosen = self._sources[at]


class TruthPanelDialog(QtWidgets.QDialog):
    """Asks whose labels make the truth. `panel` names them, or is None for the first to label."""

    def __init__(
        self, parent: QtWidgets.QWidget, examiners: list[str], panel: list[str] | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Who Makes the Truth?")
        self.first = QtWidgets.QRadioButton("The &first examiners to label each print")
        self.named = QtWidgets.QRadioButton("&These examiners:")
        self.names = QtWidgets.QListWidget()
        self.names.setAccessibleName("Examiners")
        for name in examiners:
            ticked = panel is None or name in panel
            item = QtWidgets.QListWidgetItem(name, self.names)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.names.setEnabled(False)
        self.named.toggled.connect(self.names.setEnabled)
        self.first.setChecked(panel is None)
        self.named.setChecked(panel is not None)
        explanation = TextLabel(_FIRST, "muted", wrap=True)
        self.setLayout(vbox(self.first, explanation, self.named, self.names, OkCancelButtons(self)))

    @property
    def panel(self) -> list[str] | None:
        if self.first.isChecked():
            return None
        items = map(self.names.item, range(self.names.count()))
        return [item.text() for item in items if item.checkState() is Qt.CheckState.Checked]
