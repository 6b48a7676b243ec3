"""The dialog that says whose labels make the adjudicated truth."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from fingerclass_gui.ui.widgets import Text, ok_or_cancel

_FIRST = """A label given after a ruling, or after anyone has seen the figures, does not \
change the truth of a print that has two opinions. It is scored against that truth."""


class PanelDialog(QDialog):
    """`panel` is the examiners who are named now, or None if the case chooses."""

    def __init__(self, parent: QWidget, examiners: list[str], panel: list[str] | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Who Makes the Truth?")
        self.first = QRadioButton("The &first examiners to label each print")
        self.named = QRadioButton("&These examiners:")
        self.names = QListWidget()
        self.names.setAccessibleName("Examiners")
        for name in examiners:
            ticked = panel is None or name in panel
            item = QListWidgetItem(name, self.names)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.names.setEnabled(False)
        self.named.toggled.connect(self.names.setEnabled)
        (self.first if panel is None else self.named).setChecked(True)
        explanation = Text(_FIRST, "muted")
        explanation.setWordWrap(True)
        column = QVBoxLayout(self)
        for widget in (self.first, explanation, self.named, self.names, ok_or_cancel(self)):
            column.addWidget(widget)

    @property
    def panel(self) -> list[str] | None:
        if self.first.isChecked():
            return None
        items = map(self.names.item, range(self.names.count()))
        return [item.text() for item in items if item.checkState() is Qt.CheckState.Checked]
