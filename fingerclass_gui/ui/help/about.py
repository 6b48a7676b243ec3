"""The About box."""

from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QTabWidget, QWidget

from fingerclass_gui import __version__
from fingerclass_gui.installation.facts import as_text, facts, notices
from fingerclass_gui.installation.log import log_file
from fingerclass_gui.ui.help.page import buttons, page
from fingerclass_gui.ui.widgets import Text

PURPOSE = """Classifies fingerprints, shows each step, and keeps examiners’ labels.
A pattern class alone can never identify a person. This window uses no network."""


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About FingerClass")
        self.resize(820, 600)
        sections = facts()
        sections["Program"]["Log"] = str(log_file())
        pages = [page("This installation", as_text(sections)), page("Licences", notices())]
        self.tabs = tabs = QTabWidget()
        tabs.addTab(pages[0], "This &Installation")
        tabs.addTab(pages[1], "&Licences")
        grid = QGridLayout(self)
        grid.addWidget(QLabel(pixmap=self.windowIcon().pixmap(64)), 0, 0, 2, 1)
        grid.addWidget(Text(f"FingerClass {__version__}", scale=1.5, bold=True), 0, 1)
        grid.addWidget(Text(PURPOSE, "muted"), 1, 1)
        grid.addWidget(tabs, 2, 0, 1, 2)
        below = buttons(lambda: pages[tabs.currentIndex()].toPlainText(), self.reject)
        grid.addWidget(below, 3, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setSpacing(10)
