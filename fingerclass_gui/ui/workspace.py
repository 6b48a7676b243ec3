"""The Inspect workspace: the print list, the canvas and the verdict, kept on the same print."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget

from fingerclass_gui.api import Analysis, Settings, find_files
from fingerclass_gui.session.entries import Entry, analyse_entry
from fingerclass_gui.session.inspection import Inspection
from fingerclass_gui.ui.canvas.gestures import Gestures
from fingerclass_gui.ui.canvas.panel import CanvasPanel
from fingerclass_gui.ui.prints.panel import PrintPanel
from fingerclass_gui.ui.prints.worker import Worker
from fingerclass_gui.ui.verdict.panel import VerdictPanel
from fingerclass_gui.ui.welcome import Welcome

PATIENCE_MS = 150  # most prints load sooner, and then the last one stays up until they do


class Workspace(QSplitter):
    changed = Signal()  # another print, or an edit to this one
    noted = Signal(str)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.prints, self.viewer, self.verdict = PrintPanel(), CanvasPanel(), VerdictPanel()
        self.welcome = Welcome()
        self.canvas = self.viewer.canvas
        self.gestures = Gestures(self.canvas)
        self._middle = QStackedWidget()
        self._middle.addWidget(self.welcome)
        self._middle.addWidget(self.viewer)
        for part in (self.prints, self._middle, self.verdict):
            self.addWidget(part)
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(1, 1)
        self.setSizes([250, 730, 384])
        self._finder, self._loader = Worker(self), Worker(self)
        self._slow = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._slow.timeout.connect(self._still_loading)
        self.prints.chosen.connect(self._load)
        self.verdict.trace.pointed.connect(self.canvas.point_at)

    @property
    def inspection(self) -> Inspection | None:
        return self.canvas.inspection

    @property
    def busy(self) -> bool:
        return self._finder.busy or self._loader.busy or self.prints.filler.worker.busy

    def open(self, paths: Sequence[str]) -> None:
        """Add files and folders to the list, and show the first of them."""
        self._finder.run(lambda: list(find_files(paths)), partial(self._found, paths))

    def remove(self, unwanted: Callable[[Entry], bool]) -> None:
        prints, row = self.prints, self.prints.view.currentIndex().row()
        prints.model.remove(unwanted)
        if prints.current and prints.current.file not in prints.model.files:
            rows = prints.model.rows
            prints.choose(rows[min(max(row, 0), len(rows) - 1)] if rows else None)
        self.classify_rest()

    def classify_rest(self) -> None:
        self.prints.filler.start(self.settings)

    def apply(self, settings: Settings) -> None:
        """Classify everything again under new settings, keeping the corrections."""
        if settings != self.settings:
            self.settings = settings
            self.prints.model.forget_verdicts()
            self._load(self.prints.current)
            self.classify_rest()

    def shut_down(self) -> None:
        self._slow.stop()
        for worker in (self._finder, self._loader, self.prints.filler.worker):
            worker.close()

    def _found(self, paths: Sequence[str], files: list[str]) -> None:
        if not files:
            self.noted.emit(f"There are no images in {', '.join(paths)}.")
            return
        first = self.prints.model.add(files)[0]
        if first is self.prints.current:
            self._load(first)
        self.prints.choose(first)
        # The samples make way for real prints, unless they have been worked on.
        self.remove(lambda e: e.is_sample and not first.is_sample and not e.has_unexported_edits)
        self.prints.view.setFocus()

    def _load(self, entry: Entry | None) -> None:
        self.gestures.cancel()
        self._loader.cancel()
        if entry is None:
            self.welcome.invite()
            self._show(None)
        else:
            self._slow.start()
            work = partial(analyse_entry, entry, self.settings)
            self._loader.run(work, partial(self._loaded, entry))

    def _still_loading(self) -> None:
        if self.prints.current:
            self.welcome.say("Analysing…", self.prints.current.name)
            self._show(None)

    def _loaded(self, entry: Entry, analysis: Analysis | str) -> None:
        if isinstance(analysis, str):
            self.welcome.say("This file cannot be read", f"{entry.name}\n{analysis}")
            self._show(None)
        else:
            self._show(Inspection(entry, analysis, self.settings))

    def _show(self, inspection: Inspection | None) -> None:
        self._slow.stop()
        self.gestures.cancel()
        self._middle.setCurrentWidget(self.viewer if inspection else self.welcome)
        self.canvas.inspect(inspection)
        self.verdict.inspect(inspection)
        if inspection:
            inspection.listeners.append(self._edited)
        self._edited()

    def _edited(self) -> None:
        self.prints.refresh_soon()
        self.changed.emit()
