"""The main window: the workspaces, and the menus, toolbar and status bar round them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QInputDialog, QMainWindow

from fingerclass_gui import __version__
from fingerclass_gui.api import SAMPLES, Case, Mode, Settings, Thresholds
from fingerclass_gui.casework.blinding import identify
from fingerclass_gui.casework.sessions import unfinished
from fingerclass_gui.session.desk import Desk
from fingerclass_gui.session.facts import file_notes, scale_words, stored_words
from fingerclass_gui.store.schema import is_case
from fingerclass_gui.ui.cases import Cases
from fingerclass_gui.ui.evaluate.workspace import EvaluateWorkspace
from fingerclass_gui.ui.exchange import Exchange
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.inspect.commands import InspectCommands
from fingerclass_gui.ui.inspect.workspace import Workspace
from fingerclass_gui.ui.label.workspace import LabelWorkspace
from fingerclass_gui.ui.switcher import Switcher
from fingerclass_gui.ui.widgets import Menus, Text, action, guarded, plain_tip, reporting, tell
from fingerclass_gui.ui.worker import finish

ABOUT = f"""FingerClass {__version__}

Classifies fingerprints, shows each step, and keeps examiners' labels.
A pattern class alone can never identify a person. FingerClass uses no network."""


class MainWindow(QMainWindow):
    """`memory` keeps the layout and the recent cases. Unnamed cases lie in `folder`."""

    def __init__(self, settings: Settings, memory: QSettings, folder: Path) -> None:
        super().__init__()
        self._memory, self._files = memory, Files(self, memory)
        self.cases = Cases(self, Desk(folder), self._files, memory, settings)
        self.inspect = Workspace()
        self.inspect_commands = InspectCommands(self.inspect, self._files)
        self.label = LabelWorkspace(self.cases, self._files, self._settle)
        self.evaluate = EvaluateWorkspace(memory)
        self.exchange = Exchange(self, self.cases, self._files, self._settle)
        self.facts = Text(tone="muted")
        self.facts.setContentsMargins(0, 0, 8, 0)
        self.statusBar().addPermanentWidget(self.facts)
        self.setAcceptDrops(True)
        self._make_workspaces()
        self._connect()
        self._recall()
        self._describe()

    def start(self, paths: Sequence[str]) -> None:
        """Open the paths once the window is up. On the very first start, open the samples."""
        if paths or not self._memory.contains("geometry"):
            QTimer.singleShot(0, self, guarded(self, partial(self.open, paths or [str(SAMPLES)])))

    def open(self, paths: Sequence[str]) -> None:
        """Open a case, or add prints to the open one and inspect them."""
        for path in [path for path in paths if is_case(path)][:1]:
            self.cases.open(Path(path))
        if prints := [str(Path(path).absolute()) for path in paths if not is_case(path)]:
            self.cases.ready_for(prints)
            self.switcher.switch(self.inspect)
            self.inspect.open(prints)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            # Accepting a move would let the file manager delete the originals.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        with reporting(self):
            self._receive(
                [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
            )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.cases.take(None)
        self.inspect.shut_down()
        self._memory.setValue("geometry", self.saveGeometry())
        self._memory.setValue("splitter", self.inspect.saveState())
        for overlay, switch in self.inspect.viewer.switches.items():
            self._memory.setValue(f"overlays/{overlay.name}", switch.isChecked())

    def _receive(self, paths: Sequence[str]) -> None:
        """Prints that arrive while labelling are for labelling, and their verdicts stay unseen."""
        if paths and self.label.isVisible() and not any(map(is_case, paths)):
            self.label.ask(paths=paths)
        else:
            self.open(paths)

    def _make_workspaces(self) -> None:
        make, cases, files, take = partial(action, self), self.cases, self._files, self._receive
        images = make("Open Files…", "Ctrl+O", "Add images", lambda: take(files.images()))
        tip = "Add the images in and below a folder"
        folder = make("Open Folder…", "Ctrl+Shift+O", tip, lambda: take(files.folder()))
        images.setIcon(icon("file"))
        folder.setIcon(icon("folder"))
        tip = "Open a synthetic print of every class"
        samples = make("Open Samples", "Ctrl+Shift+S", tip, partial(take, [str(SAMPLES)]))
        tip = "Start or resume a labelling session"
        label = make("Label Prints…", "Ctrl+L", tip, self._label)
        tip = "Give your name, which decides what is hidden from you"
        who = make("Who Is at Work…", "Ctrl+U", tip, self._ask_who)
        about = make("About", "Shift+F1", "The version", partial(tell, self, "About", ABOUT))
        first: Menus = {
            "&File": [
                [images, folder, samples],
                [cases.new, cases.open_one, cases.recent.menuAction(), cases.name, cases.close],
            ],
            "&Case": [[label, who], *self.exchange.groups, [self.exchange.train]],
        }
        last: Menus = {
            "&File": [[make("Quit", "Ctrl+Q", "Close FingerClass", self.close)]],
            "&Help": [[about]],
        }
        self.switcher = switcher = Switcher(self, first, last)
        bar = switcher.add(self.inspect, "Inspect", "F2", self.inspect_commands.menus)
        bar.addSeparator()
        bar.addActions([images, folder])
        folder.setPriority(QAction.Priority.LowPriority)  # shown by its icon alone
        self.inspect_commands.fill(bar)
        self.label.fill(switcher.add(self.label, "Label", "F3", self.label.menus))
        switcher.add(self.evaluate, "Evaluate", "F4", {"&Results": [self.evaluate.commands]})
        switcher.switch(self.inspect)
        starts = [images, folder, label, cases.open_one, samples]
        self.inspect.welcome.offer(starts, [label, who, self.inspect_commands.reveal])

    def _connect(self) -> None:
        inspect, evaluate = self.inspect, self.evaluate
        self.cases.changed.connect(self._take_case)
        self.cases.listed.connect(self._offer_cases)
        for changed in (
            self.cases.listed,
            inspect.changed,
            self.switcher.switched,
            self.label.changed,
        ):
            changed.connect(self._describe)
        self.switcher.switched.connect(self.statusBar().clearMessage)
        inspect.gestures.hovered.connect(self.statusBar().showMessage)
        evaluate.prints_chosen.connect(self._inspect_only)
        evaluate.verdicts_wanted.connect(inspect.classify_rest)
        evaluate.label_wanted.connect(self._label)
        evaluate.adjudicate_wanted.connect(partial(self._label, Mode.ADJUDICATION))
        evaluate.import_wanted.connect(self.exchange.import_file.trigger)
        self._offer_cases()

    def _take_case(self, case: Case | None) -> None:
        if case and (case.state.package or unfinished(case)):
            self.switcher.switch(self.label)
        for workspace in (self.inspect, self.label, self.evaluate):
            workspace.set_case(case)

    def _offer_cases(self) -> None:
        self.inspect.welcome.offer_cases(self.cases.recent.actions())

    def _label(self, mode: Mode | None = None) -> None:
        self.switcher.switch(self.label)
        self.label.ask(mode)

    def _ask_who(self) -> None:
        if case := self.cases.case:
            name, agreed = QInputDialog.getText(self, "Who Is at Work?", "Your name")
            if agreed and name.strip():
                self.label.ask()
                identify(case, name)
                self._describe()

    def _inspect_only(self, print_ids: list[int], title: str) -> None:
        self.inspect.show_only(print_ids, title)
        self.switcher.switch(self.inspect)

    def _settle(self) -> None:
        self.inspect.classify_rest()
        finish(self, "Adding and classifying the prints…", self.inspect.prints.filler)

    def _recall(self) -> None:
        room = self.screen().availableSize()
        self.resize(QSize(1440, 880).boundedTo(room * 0.94))
        if room.height() < 800:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("splitter", self.inspect.restoreState),
        ):
            if isinstance(state := self._memory.value(key), QByteArray):
                restore(state)
        for overlay, switch in self.inspect.viewer.switches.items():
            switch.setChecked(bool(self._memory.value(f"overlays/{overlay.name}", True, bool)))

    def _describe(self) -> None:
        inspection, case, facts = self.inspect.inspection, self.cases.case, []
        if case and inspection and inspection.entry.print_id in case.state.every_print:
            self.label.looked_at(inspection.entry.print_id)
            print_ = inspection.print
            facts += ["Synthetic sample"] * inspection.entry.is_sample
            facts += [
                *stored_words(case, inspection.entry.print_id or 0),
                *(words.capitalize() for words in inspection.entry.changes),
            ]
            facts += ["Image inverted"] * print_.region.inverted
            facts += [f"{print_.width} × {print_.height} px", scale_words(print_)]
        if case and case.state.settings.thresholds != Thresholds():
            facts.append("Thresholds differ from the published ones")
        if case and case.examiner:
            facts.append(f"At work: {case.examiner}")
        self.facts.setText("  ·  ".join(facts))
        notes = file_notes(inspection.print) if inspection else []
        self.facts.setToolTip(plain_tip("\n".join(notes)) if notes else "")
        names = inspection.entry.name if inspection else "", self.cases.title, "FingerClass"
        self.setWindowTitle(" – ".join(filter(None, names)).replace("[*]", "[*][*]"))
