"""The commands that open, close and step through prints."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QFileDialog, QMenu

from fingerclass_gui.api import SAMPLES
from fingerclass_gui.formats.folders import SUFFIXES
from fingerclass_gui.session.entries import Entry
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.widgets import action, may_discard
from fingerclass_gui.ui.workspace import Workspace

RECENT = 8
NAMED = 5  # prints named when asking about unexported corrections


class Opening(QObject):
    def __init__(self, workspace: Workspace, memory: QSettings) -> None:
        super().__init__(workspace)
        self._workspace, self._memory = workspace, memory
        make, prints = partial(action, workspace), workspace.prints
        self.files = make("Open Files…", "Ctrl+O", "Add images to the list", self._ask_for_files)
        tip = "Add the images in and below a folder"
        self.folder = make("Open Folder…", "Ctrl+Shift+O", tip, self._ask_for_folder)
        self.files.setIcon(icon("file"))
        self.folder.setIcon(icon("folder"))
        tip = "Add a synthetic print of every class"
        self.samples = make("Open Samples", "Ctrl+Shift+S", tip, self.open_samples)
        self.recent = QMenu("Open Recent", workspace)
        self.recent.aboutToShow.connect(self._list_recent)
        self.closers = [
            make("Close File", "Ctrl+W", "Take this file off the list", self._close_one),
            make(
                "Close All", "Ctrl+Shift+W", "Empty the list", lambda: self._close(lambda _: True)
            ),
        ]
        stop = make("Stop", "Ctrl+.", "Stop classifying the list", prints.filler.stop)
        stop.setText("Stop Classifying")
        stop.setIconText("Stop")
        prints.stop.setDefaultAction(stop)
        self.list_commands = [
            make("Next Print", "J; PgDown", "Show the next print", partial(prints.step, 1)),
            make("Previous Print", "K; PgUp", "Show the one before", partial(prints.step, -1)),
            make("Filter", "Ctrl+F", "Filter the list by name or class", prints.filter.setFocus),
            make(
                "Only Those to Review", "R", "List all, or the doubtful", prints.review_only.toggle
            ),
            stop,
            make("Classify the Rest", "F5", "Go on after stopping", workspace.classify_rest),
        ]
        workspace.welcome.offer([self.files, self.folder, self.samples])

    def open(self, paths: Sequence[str]) -> None:
        paths = [str(Path(path).absolute()) for path in paths]
        if paths:
            latest = paths[0] if len(paths) == 1 else str(Path(paths[0]).parent)
            self._memory.setValue("recent", [*dict.fromkeys([latest, *self._recent()])][:RECENT])
            self._workspace.open(paths)

    def open_samples(self) -> None:
        self._workspace.open([str(SAMPLES)])

    def may_close(self, closing: Callable[[Entry], bool]) -> bool:
        """Whether these prints may go: they have no corrections to lose, or the user agrees."""
        entries = filter(closing, self._workspace.prints.model.entries)
        names = [entry.name for entry in entries if entry.has_unexported_edits]
        if not names:
            return True
        listing = "\n".join(
            names[:NAMED] + [f"and {len(names) - NAMED} more"] * (len(names) > NAMED)
        )
        text = f"Your corrections to these prints would be lost:\n\n{listing}\n\n"
        return may_discard(self._workspace, text + "Export Trace keeps a record of them.")

    def _close(self, closing: Callable[[Entry], bool]) -> None:
        if self.may_close(closing):
            self._workspace.remove(closing)

    def _close_one(self) -> None:
        if current := self._workspace.prints.current:
            self._close(lambda entry: entry.file == current.file)

    def _recent(self) -> list[str]:
        stored = self._memory.value("recent", [], type=list)
        return [str(path) for path in stored] if isinstance(stored, list) else []

    def _start_folder(self) -> str:
        return next((str(Path(path).parent) for path in self._recent()), str(Path.home()))

    def _ask_for_files(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in SUFFIXES)
        kinds = f"Images ({patterns});;All files (*)"
        title, start = "Open Files", self._start_folder()
        self.open(QFileDialog.getOpenFileNames(self._workspace, title, start, kinds)[0])

    def _ask_for_folder(self) -> None:
        title, start = "Open Folder", self._start_folder()
        if folder := QFileDialog.getExistingDirectory(self._workspace, title, start):
            self.open([folder])

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._recent():
            self.recent.addAction(path.replace("&", "&&"), partial(self.open, [path]))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)
        else:
            self.recent.addSeparator()
            self.recent.addAction("Clear This Menu", partial(self._memory.remove, "recent"))
