"""The main window: menus, toolbar and status bar round the workspace."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QWidget

from fingerclass_gui import __version__
from fingerclass_gui.api import Settings, Thresholds
from fingerclass_gui.ui.editing import Editing
from fingerclass_gui.ui.exporting import Exporting
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.opening import Opening
from fingerclass_gui.ui.settings_dialog import SettingsDialog
from fingerclass_gui.ui.widgets import Text, action, tell
from fingerclass_gui.ui.workspace import Workspace

ABOUT = f"""FingerClass {__version__}

Classifies fingerprints by the rules of Msiza et al. (2011), and shows each step.
A pattern class alone can never identify a person. FingerClass uses no network."""


class MainWindow(QMainWindow):
    """`memory` keeps the layout, the overlay switches and the recent paths between starts."""

    def __init__(self, settings: Settings, memory: QSettings) -> None:
        super().__init__()
        self._memory = memory
        self.workspace = workspace = Workspace(settings)
        self.opening = Opening(workspace, memory)
        self.editing = Editing(workspace)
        self.exporting = Exporting(workspace, memory)
        tip = "Set the Δx thresholds, or override the resolution"
        self._settings = action(self, "Thresholds and Resolution…", "Ctrl+,", tip, self._configure)
        self._settings.setIcon(icon("settings"))
        self._settings.setIconText("Settings")
        self.setCentralWidget(workspace)
        self.setAcceptDrops(True)
        self._make_menus()
        self._make_toolbar()
        self.facts = Text(tone="muted")
        self.facts.setContentsMargins(0, 0, 8, 0)
        self.statusBar().addPermanentWidget(self.facts)
        workspace.gestures.hovered.connect(self.statusBar().showMessage)
        workspace.noted.connect(self._note)
        workspace.changed.connect(self._describe)
        self._describe()
        self._recall()

    def start(self, paths: Sequence[str]) -> None:
        """Open the paths. On the very first start, with none, open the samples."""
        if paths:
            self.opening.open(paths)
        elif not self._memory.contains("geometry"):
            self.opening.open_samples()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            # Accepting a move would let the file manager delete the originals.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opening.open([u.toLocalFile() for u in event.mimeData().urls() if u.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.opening.may_close(lambda _: True):
            event.ignore()
            return
        self.workspace.shut_down()
        self._memory.setValue("geometry", self.saveGeometry())
        self._memory.setValue("splitter", self.workspace.saveState())
        for overlay, switch in self.workspace.viewer.switches.items():
            self._memory.setValue(f"overlays/{overlay.name}", switch.isChecked())

    def _recall(self) -> None:
        room = self.screen().availableSize()
        self.resize(QSize(1440, 880).boundedTo(room * 0.94))
        if room.height() < 800:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("splitter", self.workspace.restoreState),
        ):
            if isinstance(state := self._memory.value(key), QByteArray):
                restore(state)
        for overlay, switch in self.workspace.viewer.switches.items():
            switch.setChecked(bool(self._memory.value(f"overlays/{overlay.name}", True, bool)))

    def _make_menus(self) -> None:
        opening, editing, viewer = self.opening, self.editing, self.workspace.viewer
        leave = action(self, "Quit", "Ctrl+Q", "Close FingerClass", self.close)
        about = action(self, "About", "Shift+F1", "The version", lambda: tell(self, "About", ABOUT))
        menus: dict[str, list[Sequence[QAction]]] = {
            "&File": [
                [opening.files, opening.folder, opening.recent.menuAction(), opening.samples],
                [self.exporting.view, self.exporting.trace],
                opening.closers,
                [leave],
            ],
            "&Edit": [
                [editing.undo, editing.redo, editing.reset],
                [*editing.tools.values()],
                [editing.next_point, editing.delete],
                editing.turns,
                [self._settings],
            ],
            "&View": [[*viewer.stages.values()], viewer.zooms, [viewer.adjust, viewer.invert]],
            "&Overlays": [[*viewer.switches.values()], [viewer.bare]],
            "&List": [opening.list_commands],
            "&Help": [[about]],
        }
        for title, groups in menus.items():
            menu = QMenu(title, self)
            self.menuBar().addMenu(menu)
            for group in groups:
                menu.addActions(group)
                menu.addSeparator()

    def _make_toolbar(self) -> None:
        editing, bar = self.editing, self.addToolBar("Tools")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.setIconSize(QSize(18, 18))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        *points, upright = editing.tools.values()
        for group in (
            [self.opening.files, self.opening.folder],
            [editing.undo, editing.redo, editing.reset],
            [*points, editing.delete],
        ):
            bar.addActions(group)
            bar.addSeparator()
        bar.addAction(upright)
        bar.addWidget(editing.turn)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        bar.addActions([self.exporting.view, self.exporting.trace, self._settings])

    def _configure(self) -> None:
        dialog = SettingsDialog(self, self.workspace.settings)
        if dialog.exec():
            self.workspace.apply(dialog.settings())
        dialog.deleteLater()

    def _note(self, text: str) -> None:
        tell(self, "Nothing to open", text)

    def _describe(self) -> None:
        inspection, facts = self.workspace.inspection, []
        if inspection:
            print_ = inspection.analysis.print
            facts += ["Synthetic sample"] * inspection.entry.is_sample
            facts.append(f"{print_.width} × {print_.height} px")
            facts.append(f"{print_.ppi:g} ppi, {print_.ppi_source.words}")
        if self.workspace.settings.thresholds != Thresholds():
            facts.append("Thresholds differ from the published ones")
        self.facts.setText("  ·  ".join(facts))
        name = f"{inspection.entry.name} – " if inspection else ""
        self.setWindowTitle(f"{name}FingerClass".replace("[*]", "[*][*]"))
