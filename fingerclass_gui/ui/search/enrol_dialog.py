"""Asking whose fingers some prints are."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from fingerclass_gui.casework.searching import BY_NAME, POSITIONS, ByLabels, Finger, Naming
from fingerclass_gui.domain.positions import position_words
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.search.scale_field import ScaleField
from fingerclass_gui.ui.widgets import Text, ok_or_cancel

BY_NAMES, BY_TABLE = "The file names", "A table…"
HINTS = {
    "One subject": "A print whose file gives no finger is enrolled as an unknown finger.",
    BY_NAMES: "101_3.tif is an impression of finger 101. NIST SD4’s f and s files are mates.",
    BY_TABLE: "A table has the columns file, and subject or finger. It may add position and index.",
}
TABLES = "Tables (*.csv *.tsv *.txt *.xlsx);;All files (*)"


class EnrolDialog(QDialog):
    """`sets` are the prints to choose from. Only those `from_files` can be named in bulk."""

    def __init__(self, parent: QWidget, sets: Sequence[str], *, from_files: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Enrol Prints")
        self.sets, self.whose, self.position = QComboBox(), QComboBox(), QComboBox()
        self.subject, self._hint = (
            QLineEdit(placeholderText="A name or a number"),
            Text(tone="muted"),
        )
        self.scale = ScaleField()
        self.sets.addItems(list(sets))
        self.whose.addItems(list(HINTS))
        self.position.addItems(["Each print’s own", *map(position_words, POSITIONS[1:])])
        self._hint.setWordWrap(True)
        self._hint.setMinimumSize(400, 3 * self.fontMetrics().height())
        buttons = ok_or_cancel(self)
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.ok.setText("Enrol")
        form = QFormLayout(self)
        form.addRow("&Prints", self.sets)
        form.addRow("&Whose", self.whose)
        form.addRow("&Subject", self.subject)
        form.addRow("&Finger", self.position)
        form.addRow("&Resolution", self.scale)
        form.addRow(self._hint)
        form.addRow(buttons)
        form.setRowVisible(self.whose, from_files)
        form.setRowVisible(self.scale, from_files)
        self.sets.setEnabled(len(sets) > 1)
        self.whose.currentIndexChanged.connect(self._refresh)
        self.subject.textChanged.connect(self._refresh)
        self._refresh()
        self.subject.setFocus()

    @property
    def finger(self) -> Finger:
        return Finger(
            " ".join(self.subject.text().split()), POSITIONS[self.position.currentIndex()]
        )

    def naming(self, files: Files) -> Naming | None:
        whose = self.whose.currentText()
        return naming_by(whose, files) if self.whose.currentIndex() else self.finger

    def _refresh(self) -> None:
        by_hand = not self.whose.currentIndex()
        self.subject.setEnabled(by_hand)
        self.position.setEnabled(by_hand)
        self.ok.setEnabled(not by_hand or bool(self.subject.text().strip()))
        self._hint.setText(HINTS[self.whose.currentText()])


def naming_by(choice: str, files: Files) -> Naming | None:
    """For BY_TABLE the table is asked for, and the answer is None if none is chosen."""
    if choice == BY_NAMES:
        return BY_NAME
    path = files.existing("A Table of Fingers", TABLES)
    return ByLabels(path) if path else None
