"""The bar that says which prints the experiment is run on, and how."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QSpinBox, QToolBar

from fingerclass_gui.casework.progress import Progress
from fingerclass_gui.casework.searching import (
    SearchReport,
    experiment_on_files,
    experiment_on_gallery,
)
from fingerclass_gui.casework.searching.experiment import PAPERS_IMPRESSIONS
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.formats.folders import passed_over
from fingerclass_gui.search.matcher import THRESHOLD
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.search.enrol_dialog import BY_NAMES, BY_TABLE, HINTS, naming_by
from fingerclass_gui.ui.search.galleries import Galleries
from fingerclass_gui.ui.search.scale_field import ScaleField
from fingerclass_gui.ui.widgets import Text, show_status, stretch
from fingerclass_gui.ui.worker import wait_for

FOLDER, GALLERY, BOTH = SOURCES = (
    "A folder of prints",
    "The gallery, each print against the rest",
    "A folder of probes against the gallery",
)
NO_GALLERY = "No gallery is open. Open one (Ctrl+G), or run the experiment on a folder of prints."


class Protocol(QToolBar):
    def __init__(self, galleries: Galleries, files: Files, run: QAction) -> None:
        super().__init__()
        self._galleries, self._files = galleries, files
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(18, 18))
        self.source, self.naming = QComboBox(), QComboBox()
        self.source.addItems(list(SOURCES))
        self.naming.addItems([BY_NAMES, BY_TABLE])
        self.enrolled = QSpinBox(minimum=1, value=PAPERS_IMPRESSIONS)
        self.threshold = QDoubleSpinBox(minimum=0.1, maximum=10_000)
        self.threshold.setValue(THRESHOLD)
        self.scale = ScaleField()
        for words, part, tip in (
            ("Prints", self.source, "The prints that are enrolled, and the probes"),
            ("Fingers from", self.naming, f"{HINTS[BY_NAMES]}\n{HINTS[BY_TABLE]}"),
            ("Resolution", self.scale, self.scale.toolTip()),
            ("Impressions enrolled", self.enrolled, "Of each finger; its others are probes"),
            ("Threshold", self.threshold, "The score from which a comparison counts as a match"),
        ):
            text = Text(words)
            text.setContentsMargins(8, 0, 6, 0)
            part.setToolTip(tip)
            part.setAccessibleName(words)
            self.addWidget(text)
            self.addWidget(part)
        self.addWidget(stretch())
        self.addAction(run)
        self.source.currentTextChanged.connect(self._refresh)

    def ask(self) -> Callable[[Progress], SearchReport] | None:
        """Ask for the files that are needed, and return the work unless that was cancelled."""
        self._galleries.catch_up()
        self._galleries.check_hidden()
        source, gallery = self.source.currentText(), self._galleries.gallery
        enrolled, threshold = self.enrolled.value(), self.threshold.value()
        ppi, hidden = self.scale.ppi, self._galleries.hidden
        on_gallery = partial(experiment_on_gallery, threshold=threshold, ppi=ppi, hidden=hidden)
        on_files = partial(experiment_on_files, threshold=threshold, ppi=ppi, hidden=hidden)
        if source != FOLDER and not gallery:
            raise CaseError(NO_GALLERY)
        if source == GALLERY and gallery:
            return lambda tell: on_gallery(gallery, progress=tell)
        paths = self._files.folder("A Folder of Prints")
        if not paths or not (naming := naming_by(self.naming.currentText(), self._files)):
            return None
        remarks = wait_for(self, "Finding the images…", lambda _: passed_over(paths))
        show_status(self, "".join(remarks))
        if source == BOTH and gallery:
            return lambda tell: on_gallery(gallery, paths, naming, progress=tell)
        return lambda tell: on_files(paths, naming, enrolled=enrolled, progress=tell)

    def _refresh(self, source: str) -> None:
        self.naming.setEnabled(source != GALLERY)
        self.scale.setEnabled(source != GALLERY)
        self.enrolled.setEnabled(source == FOLDER)
