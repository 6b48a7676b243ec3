"""The commands that export the annotated view and the trace."""

import json
from pathlib import PureWindowsPath

from PySide6.QtCore import QObject

from fingerclass_gui.session.entries import Entry
from fingerclass_gui.ui.canvas.snapshot import snapshot
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.inspect.workspace import Workspace
from fingerclass_gui.ui.widgets import action


class Exporting(QObject):
    def __init__(self, workspace: Workspace, files: Files) -> None:
        super().__init__(workspace)
        self._workspace, self._files = workspace, files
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
            self._save(inspection.entry, "annotated.png", data)

    def _trace(self) -> None:
        if inspection := self._workspace.inspection:
            data = json.dumps(inspection.record(), indent=2).encode()
            self._save(inspection.entry, "trace.json", data)

    def _save(self, entry: Entry, ending: str, data: bytes) -> None:
        page = f"-{entry.index + 1}" * bool(entry.index) + "-mirrored" * entry.mirrored
        if path := self._files.export(f"{PureWindowsPath(entry.file).stem}{page}-{ending}", data):
            self._workspace.gestures.hovered.emit(f"Exported {path}")

    def _refresh(self) -> None:
        for command in (self.view, self.trace):
            command.setEnabled(self._workspace.inspection is not None)
