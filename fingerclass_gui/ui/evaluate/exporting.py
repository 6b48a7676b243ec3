"""Asking where the results go, and writing them there."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QStatusTipEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from fingerclass_gui.report.export import FORMATS, export
from fingerclass_gui.report.results import Report
from fingerclass_gui.ui.widgets import accepted, tell

_ENDINGS = {f"{words} (*{ending})": ending[1:] for ending, words in FORMATS.items()}


def export_results(parent: QWidget, report: Report, memory: QSettings) -> None:
    if (path := _ask(parent, f"results-{report.evaluation.level}", memory)) is None:
        return
    try:
        _write(report, path)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        tell(parent, "Not exported", f"{path} was not written: {cause}.")
        return
    memory.setValue("folder", str(path.parent))
    memory.setValue("results_format", path.suffix.lower()[1:])
    QApplication.sendEvent(parent, QStatusTipEvent(f"Exported {path}"))


def _write(report: Report, path: Path) -> None:
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        export(report, path)
    finally:
        QApplication.restoreOverrideCursor()


def _ask(parent: QWidget, name: str, memory: QSettings) -> Path | None:
    last = memory.value("results_format")
    kind = next((kind for kind in _ENDINGS if _ENDINGS[kind] == last), next(iter(_ENDINGS)))
    folder = Path(str(memory.value("folder", Path.home())))
    dialog = QFileDialog(parent, "Export Results")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(_ENDINGS))
    dialog.selectNameFilter(kind)
    dialog.setDefaultSuffix(_ENDINGS[kind])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(_ENDINGS.get(chosen, "")))
    dialog.selectFile(str(folder / f"{name}.{_ENDINGS[kind]}"))
    return Path(dialog.selectedFiles()[0]) if accepted(dialog) else None
