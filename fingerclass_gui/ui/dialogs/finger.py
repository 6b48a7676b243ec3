"""The dialog that says which finger a print is, how it was taken, and whose it is."""

from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from fingerclass_gui.case.subjects import MAX_SUBJECT_LENGTH
from fingerclass_gui.domain.cases import CasePrint
from fingerclass_gui.domain.positions import TEN_FINGERS, position_words
from fingerclass_gui.ui.dialogs.scale import ScopeBox, Scopes
from fingerclass_gui.ui.layouts import form
from fingerclass_gui.ui.widgets import OkCancelButtons, TextLabel, combo_box

_TAKEN = {"As the file says": None, "Rolled": False, "Plain (slap)": True}


class FingerDialog(QDialog):
    def __init__(
        self, parent: QWidget, print_: CasePrint, names: list[str], scopes: Scopes
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set Finger")
        now = print_.cut.position
        self._positions = [None if now is None else 0, *TEN_FINGERS]
        if now not in self._positions:
            self._positions.append(now)
        words = (f"{n}  {position_words(n)}" if n else "Unknown" for n in self._positions)
        self.finger = combo_box(words, self._positions.index(now))
        self.finger.setMaxVisibleItems(len(self._positions))
        self.finger.setToolTip("Type the finger’s number. Its hand tells ulnar from radial")
        self.taken = combo_box(_TAKEN, list(_TAKEN.values()).index(print_.filing.plain))
        self.taken.setToolTip("A card is coded from its rolled prints, and checked by its slaps")
        self.subject = QComboBox(editable=True)
        self.subject.addItems(names)
        self.subject.setCurrentText(print_.filing.subject or "")
        self.subject.setToolTip("Prints under one name make one card in the Tenprint workspace")
        if typed := self.subject.lineEdit():
            typed.setPlaceholderText("None: the card’s file")
            typed.setMaxLength(MAX_SUBJECT_LENGTH)
        self.scope = ScopeBox(scopes, "Which prints get this subject")
        layout = form(
            ("&Finger", self.finger),
            ("&Taken", self.taken),
            ("&Subject", self.subject),
            ("Subject &of", self.scope),
            TextLabel("The finger is set for this print alone. Undo takes it back.", "muted"),
            OkCancelButtons(self),
            spacing=10,
        )
        self.setLayout(layout)
        self.finger.setFocus()

    @property
    def position(self) -> int | None:
        return self._positions[self.finger.currentIndex()]

    @property
    def plain(self) -> bool | None:
        return _TAKEN[self.taken.currentText()]
