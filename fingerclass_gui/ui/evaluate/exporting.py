"""Asking where the results go, and writing them there."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QStatusTipEvent
from PySide6.QtWidgets import QApplication, QWidget

from fingerclass_gui.report.export import FORMATS, export
from fingerclass_gui.report.results import Report
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.widgets import tell


def export_results(parent: QWidget, report: Report, memory: QSettings) -> None:
    last = f".{memory.value('results_format')}"
    name = f"results-{report.evaluation.level}{last if last in FORMATS else next(iter(FORMATS))}"
    if (path := Files(parent, memory).new("Export Results", name, formats=FORMATS)) is None:
        return
    try:
        _write(report, path)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        tell(parent, "Not exported", f"{path} was not written: {cause}.")
        return
    memory.setValue("results_format", path.suffix.lower()[1:])
    QApplication.sendEvent(parent, QStatusTipEvent(f"Exported {path}"))


def _write(report: Report, path: Path) -> None:
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        export(report, path)
    finally:
        QApplication.restoreOverrideCursor()
