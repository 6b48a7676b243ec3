"""The dialog that sets the scale of one print or of many."""

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QWidget,
)

from fingerclass_gui.domain.scale import GREATEST_PPI, LEAST_PPI
from fingerclass_gui.ui.widgets import Text, ok_or_cancel

Scopes = dict[str, list[int]]  # print ids, by the words for them; the first is the default


class Scope(QComboBox):
    """Which prints a change is for."""

    def __init__(self, scopes: Scopes, words: str = "Which prints get this scale") -> None:
        super().__init__()
        self._scopes = scopes
        self.addItems(list(scopes))
        self.setToolTip(words)
        self.setAccessibleName(words)

    @property
    def prints(self) -> list[int]:
        return self._scopes[self.currentText()]


class ScaleDialog(QDialog):
    def __init__(self, parent: QWidget, ppi: float, scopes: Scopes) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set Scale")
        self.ppi = QDoubleSpinBox(suffix=" ppi", decimals=1, maximum=GREATEST_PPI, singleStep=50)
        self.ppi.setMinimum(LEAST_PPI)
        self.ppi.setValue(ppi)
        self.ppi.setToolTip("Pixels per inch of the finger itself")
        self.scope = Scope(scopes)
        form = QFormLayout(self)
        form.setSpacing(10)
        form.addRow("&Resolution", self.ppi)
        form.addRow("&For", self.scope)
        form.addRow(Text("Their verdicts are made again. Undo takes it back.", "muted"))
        form.addRow(ok_or_cancel(self))
        self.ppi.setFocus()
        self.ppi.selectAll()
