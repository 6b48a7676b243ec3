"""The dialog that says which finger a print is, how it was taken, and whose it is."""

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QWidget

from fingerclass_gui.case.subjects import MAX_SUBJECT_LENGTH
from fingerclass_gui.domain.cases import CasePrint
from fingerclass_gui.domain.positions import TEN_FINGERS, position_words
from fingerclass_gui.ui.dialogs.scale import ScopeBox, Scopes
from fingerclass_gui.ui.widgets import TextLabel, ok_or_cancel

_TAKEN = {"As the file says": None, "Rolled": False, "Plain (slap)": True}


class FingerDialog(QDialog):
    def __init__(
        self, parent: QWidget, print_: CasePrint, names: list[str], scopes: Scopes
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set Finger")
        now = print_.cut.position
        self._positions = [now if not now else 0, *TEN_FINGERS]
        self._positions += [now] * (now not in self._positions)
        self.finger, self.taken, self.subject = QComboBox(), QComboBox(), QComboBox(editable=True)
        self.finger.addItems(
            [f"{code}  {position_words(code)}" if code else "Unknown" for code in self._positions]
        )
        self.finger.setMaxVisibleItems(len(self._positions))
        self.finger.setCurrentIndex(self._positions.index(now))
        self.finger.setToolTip("Type the finger’s number. Its hand tells ulnar from radial")
        self.taken.addItems(list(_TAKEN))
        self.taken.setCurrentIndex(list(_TAKEN.values()).index(print_.filing.plain))
        self.taken.setToolTip("A card is coded from its rolled prints, and checked by its slaps")
        self.subject.addItems(names)
        self.subject.setCurrentText(print_.filing.subject or "")
        self.subject.setToolTip("Prints under one name make one card in the Tenprint workspace")
        if typed := self.subject.lineEdit():
            typed.setPlaceholderText("None: the card’s file")
            typed.setMaxLength(MAX_SUBJECT_LENGTH)
        self.scope = ScopeBox(scopes, "Which prints get this subject")
        form = QFormLayout(self)
        form.setSpacing(10)
        form.addRow("&Finger", self.finger)
        form.addRow("&Taken", self.taken)
        form.addRow("&Subject", self.subject)
        form.addRow("Subject &of", self.scope)
        form.addRow(
            TextLabel("The finger is set for this print alone. Undo takes it back.", "muted")
        )
        form.addRow(ok_or_cancel(self))
        self.finger.setFocus()

    @property
    def position(self) -> int | None:
        return self._positions[self.finger.currentIndex()]

    @property
    def plain(self) -> bool | None:
        return _TAKEN[self.taken.currentText()]
