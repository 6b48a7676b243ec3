"""The dialog that asks whose fingers some prints are, before they are enrolled."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QLineEdit, QSpinBox, QWidget

from fingerclass_gui.domain.positions import position_words
from fingerclass_gui.domain.scale import MAX_PPI, MIN_PPI, STANDARD_PPI
from fingerclass_gui.domain.search import GALLERY_POSITIONS, Finger
from fingerclass_gui.gallery.naming import BY_NAME, ByLabels, Naming
from fingerclass_gui.ui.file_dialogs import FileDialogs
from fingerclass_gui.ui.layouts import form
from fingerclass_gui.ui.widgets import OkCancelButtons, TextLabel, combo_box

BY_NAMES, BY_TABLE = "The file names", "A table…"
HINTS = {
    "One subject": "A print whose file gives no finger is enrolled as an unknown finger.",
    BY_NAMES: "101_3.tif is an impression of finger 101. NIST SD4’s f and s files are mates.",
    BY_TABLE: "A table has the columns file, and subject or finger. It may add position and index.",
}
TABLE_FILTER = "Tables (*.csv *.tsv *.txt *.xlsx);;All files (*)"

SCALE_TIP = "Pixels per inch, overriding the files’ own. A wrong resolution loses mates."


class EnrolDialog(QDialog):
    """Offers the `sets` of prints. Only those `from_files` can be named in bulk."""

    def __init__(self, parent: QWidget, sets: Sequence[str], *, from_files: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Enrol Prints")
        self.sets, self.whose = combo_box(sets), combo_box(HINTS)
        self.position = combo_box(["Each print’s own", *map(position_words, GALLERY_POSITIONS[1:])])
        self.subject, self.scale = QLineEdit(placeholderText="A name or a number"), ScaleField()
        self._hint = TextLabel(tone="muted", wrap=True)
        self._hint.setMinimumSize(400, 3 * self.fontMetrics().height())
        buttons = OkCancelButtons(self, "Enrol")
        self.ok = buttons.ok
        layout = form(
            ("&Prints", self.sets),
            ("&Whose", self.whose),
            ("&Subject", self.subject),
            ("&Finger", self.position),
            ("&Resolution", self.scale),
            self._hint,
            buttons,
        )
        self.setLayout(layout)
        layout.setRowVisible(self.whose, from_files)
        layout.setRowVisible(self.scale, from_files)
        self.sets.setEnabled(len(sets) > 1)
        self.whose.currentIndexChanged.connect(self._refresh)
        self.subject.textChanged.connect(self._refresh)
        self._refresh()
        self.subject.setFocus()

    @property
    def finger(self) -> Finger:
        subject = " ".join(self.subject.text().split())
        return Finger(subject, GALLERY_POSITIONS[self.position.currentIndex()])

    def naming(self, files: FileDialogs) -> Naming | None:
        whose = self.whose.currentText()
        return naming_by(whose, files) if self.whose.currentIndex() else self.finger

    def _refresh(self) -> None:
        by_hand = not self.whose.currentIndex()
        self.subject.setEnabled(by_hand)
        self.position.setEnabled(by_hand)
        self.ok.setEnabled(not by_hand or bool(self.subject.text().strip()))
        self._hint.setText(HINTS[self.whose.currentText()])


def naming_by(choice: str, files: FileDialogs) -> Naming | None:
    """How fingers are named under this choice. It asks for a table, and gives None on Cancel."""
    if choice == BY_NAMES:
        return BY_NAME
    path = files.existing("A Table of Fingers", TABLE_FILTER)
    return ByLabels(path) if path else None


class ScaleField(QSpinBox):
    """A field for the resolution of some files. Its lowest value leaves each file its own."""

    def __init__(self) -> None:
        super().__init__(minimum=int(MIN_PPI) - 1, maximum=int(MAX_PPI), singleStep=50)
        self.setSpecialValueText("Each file’s own")
        self.setSuffix(" ppi")
        self.setToolTip(SCALE_TIP)
        self.setAccessibleName("Resolution")

    @property
    def ppi(self) -> float | None:
        return float(self.value()) if self.value() >= MIN_PPI else None

    def stepBy(self, steps: int) -> None:
        if self.ppi:
            super().stepBy(steps)
        else:
            self.setValue(int(STANDARD_PPI))
