"""Running the self-test, and showing its record."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QInputDialog, QVBoxLayout, QWidget

from fingerclass_gui import __version__
from fingerclass_gui.selftest.record import Record, run_selftest
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.help.page import buttons, page
from fingerclass_gui.ui.widgets import Text, accepted
from fingerclass_gui.ui.worker import wait_for

QUESTION = "This checks the installation against known answers.\nYour name, for the record"


def show_selftest(window: QWidget, files: Files) -> None:
    who, agreed = QInputDialog.getText(window, "Self-Test", QUESTION)
    if agreed:
        record = wait_for(window, "Checking…", lambda progress: run_selftest(who, progress))
        accepted(RecordDialog(window, files, record))


class RecordDialog(QDialog):
    def __init__(self, parent: QWidget, files: Files, record: Record) -> None:
        super().__init__(parent)
        self.setWindowTitle("Self-Test")
        self.resize(860, 620)
        self._files, self._record = files, record
        below = buttons(record.to_text, self.reject)
        self.save = below.addButton("&Save the Record…", QDialogButtonBox.ButtonRole.ActionRole)
        self.save.clicked.connect(self._save)
        advice = "Save the record, and have it signed."
        if record.failed:
            advice = "Do not use this installation for casework. Install FingerClass again."
        self._advice = Text(advice, "muted")
        self._advice.setWordWrap(True)
        column = QVBoxLayout(self)
        column.addWidget(Text(record.result, "bad" if record.failed else "good", 1.3, bold=True))
        for part in (self._advice, page("The record", record.to_text()), below):
            column.addWidget(part)

    def _save(self) -> None:
        moment = self._record.time[:19].replace(":", "")
        name = f"fingerclass-{__version__}-selftest-{moment}.txt"
        path = self._files.export(name, self._record.to_bytes(".txt"))
        if path and not self._record.failed:
            self._advice.say(f"Saved {path}")
