"""The commands that export the annotated view and the trace."""

import json
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QImageReader
from PySide6.QtWidgets import QFileDialog

from fingerclass_gui.formats.folders import is_image
from fingerclass_gui.formats.saving import save_bytes
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.ui.canvas.snapshot import SOFTWARE, snapshot
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.widgets import action, tell
from fingerclass_gui.ui.workspace import Workspace


class Exporting(QObject):
    def __init__(self, workspace: Workspace, memory: QSettings) -> None:
        super().__init__(workspace)
        self._workspace, self._memory = workspace, memory
        tip = "Save the annotated view as a PNG"
        self.view = action(workspace, "Export View…", "Ctrl+E", tip, self._view)
        tip = "Save the verdict, points and trace as JSON"
        self.trace = action(workspace, "Export Trace…", "Ctrl+Shift+E", tip, self._trace)
        self.view.setIcon(icon("picture"))
        self.trace.setIcon(icon("trace"))
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _view(self) -> None:
        workspace = self._workspace
        if inspection := workspace.inspection:
            workspace.canvas.point_at(None)
            data = snapshot(workspace.canvas, inspection, workspace.viewer.tones.words)
            self._save(inspection, "annotated", "png", data)

    def _trace(self) -> None:
        if inspection := self._workspace.inspection:
            edit, data = inspection.history.current, json.dumps(inspection.record(), indent=2)
            if self._save(inspection, "trace", "json", data.encode()):
                inspection.entry.exported = edit

    def _save(self, inspection: Inspection, what: str, suffix: str, data: bytes) -> bool:
        entry = inspection.entry
        page = f"-{entry.index + 1}" if entry.index else ""
        folder = Path(str(self._memory.value("export_folder", Path.home())))
        dialog = QFileDialog(self._workspace, "Export", filter=f"{suffix.upper()} (*.{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(str(folder / f"{Path(entry.file).stem}{page}-{what}.{suffix}"))
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path is None:
            return False
        try:
            if _is_original(path):
                raise PermissionError(0, "it is an image that FingerClass did not make")
            save_bytes(path, data)
        except OSError as error:
            tell(self._workspace, "Not exported", f"{path} was not written: {error.strerror}.")
            return False
        self._memory.setValue("export_folder", str(path.parent))
        self._workspace.gestures.hovered.emit(f"Exported {path}")
        return True

    def _refresh(self) -> None:
        for command in (self.view, self.trace):
            command.setEnabled(self._workspace.inspection is not None)


def _is_original(path: Path) -> bool:
    """Whether there is an image at `path` that is not an earlier export."""
    if not path.exists() or not is_image(path):
        return False
    return not QImageReader(str(path)).text("Software").startswith(SOFTWARE)
