"""The commands that every workspace has in its menus."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QWidget

from fingerclass_gui.casework.blinding import identify
from fingerclass_gui.formats.bundled import SAMPLES
from fingerclass_gui.ui.cases import Cases
from fingerclass_gui.ui.exchange import Exchange
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.widgets import Menus, accepted, action


class CommonCommands(QObject):
    """`take` is given the paths to open. `first` and `last` go round a workspace's own menus."""

    label_wanted = Signal()
    leaving = Signal()  # whoever was at work, just before another takes over
    identified = Signal()

    def __init__(
        self,
        window: QWidget,
        cases: Cases,
        files: Files,
        exchange: Exchange,
        take: Callable[[Sequence[str]], None],
    ) -> None:
        super().__init__(window)
        self._window, self._cases = window, cases
        make = partial(action, window)
        images = make("Open Files…", "Ctrl+O", "Add images", lambda: take(files.images()))
        tip = "Add the images in and below a folder"
        folder = make("Open Folder…", "Ctrl+Shift+O", tip, lambda: take(files.folder()))
        images.setIcon(icon("file"))
        folder.setIcon(icon("folder"))
        folder.setPriority(QAction.Priority.LowPriority)  # shown by its icon alone
        tip = "Open a synthetic print of every class"
        samples = make("Open Samples", "Ctrl+Shift+S", tip, partial(take, [str(SAMPLES)]))
        tip = "Start or resume a labelling session"
        label = make("Label Prints…", "Ctrl+L", tip, self.label_wanted.emit)
        tip = "Give your name, which decides what is hidden from you"
        who = make("Who Is at Work…", "Ctrl+U", tip, self._ask_who)
        tip = "Check this installation against known answers, and save the record"
        selftest = make("Self-Test…", "Ctrl+Shift+F1", tip, partial(self._selftest, files))
        tip = "The version, the models’ hashes, the log and the licences"
        about = make("About", "Shift+F1", tip, self._about)
        self.opening, self.labelling = [images, folder], [label, who]
        self.starts = [images, folder, label, cases.open_one, samples]
        self.first: Menus = {
            "&File": [
                [images, folder, samples],
                [cases.new, cases.open_one, cases.recent.menuAction(), cases.name, cases.close],
            ],
            "&Case": [self.labelling, *exchange.groups, [exchange.train]],
        }
        self.last: Menus = {
            "&File": [[make("Quit", "Ctrl+Q", "Close FingerClass", window.close)]],
            "&Help": [[selftest, about]],
        }

    def _about(self) -> None:
        from fingerclass_gui.ui.help.about import About

        accepted(About(self._window))

    def _selftest(self, files: Files) -> None:
        from fingerclass_gui.ui.help.selftest import show_selftest

        show_selftest(self._window, files)

    def _ask_who(self) -> None:
        if case := self._cases.case:
            name, agreed = QInputDialog.getText(self._window, "Who Is at Work?", "Your name")
            if agreed and name.strip():
                self.leaving.emit()
                identify(case, name)
                self.identified.emit()
