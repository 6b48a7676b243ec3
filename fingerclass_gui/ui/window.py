"""The main window: the workspaces, and the menus, toolbar and status bar round them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from fingerclass_gui.casework.blinding import review
from fingerclass_gui.casework.sessions import unfinished
from fingerclass_gui.domain.cases import Mode
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Level
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.formats.bundled import SAMPLES
from fingerclass_gui.session.desk import Desk
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.gallery_format import is_gallery
from fingerclass_gui.store.schema import is_case
from fingerclass_gui.ui.cases import Cases
from fingerclass_gui.ui.commands import CommonCommands
from fingerclass_gui.ui.drops import are_prints, is_store, take_drop
from fingerclass_gui.ui.exchange import Exchange
from fingerclass_gui.ui.files import Files
from fingerclass_gui.ui.inspect.commands import InspectCommands
from fingerclass_gui.ui.inspect.prints.choosing import go_to, show_only
from fingerclass_gui.ui.inspect.workspace import Workspace
from fingerclass_gui.ui.layout import keep_layout, recall_layout
from fingerclass_gui.ui.reports import Reports
from fingerclass_gui.ui.status import Facts
from fingerclass_gui.ui.switcher import Switcher
from fingerclass_gui.ui.widgets import guarded, reporting
from fingerclass_gui.ui.worker import finish

if TYPE_CHECKING:
    from fingerclass_gui.ui.evaluate.workspace import EvaluateWorkspace
    from fingerclass_gui.ui.label.workspace import LabelWorkspace
    from fingerclass_gui.ui.search.workspace import Search
    from fingerclass_gui.ui.tenprint.workspace import TenprintWorkspace


class MainWindow(QMainWindow):
    """`memory` keeps the layout and the recent cases. Unnamed cases lie in `folder`."""

    def __init__(self, settings: Settings, memory: QSettings, folder: Path) -> None:
        super().__init__()
        self._memory, self._files = memory, Files(self, memory)
        self.cases = Cases(self, Desk(folder), self._files, memory, settings)
        self.inspect = Workspace()
        self.inspect_commands = InspectCommands(self.inspect, self._files)
        self.exchange = Exchange(self, self.cases, self._files, self._settle)
        self.reports = Reports(self, self.cases, self._files, self._settle, self._shown_print)
        self.commands = CommonCommands(self, self.cases, self._files, self.exchange, self._receive)
        # So that the window opens sooner, each is imported and made when it is first shown.
        self.evaluate: EvaluateWorkspace | None = None
        self.search: Search | None = None
        self.tenprint: TenprintWorkspace | None = None
        self._listed_case: Case | None = None
        self.facts = Facts()
        self.statusBar().addPermanentWidget(self.facts)
        self.setAcceptDrops(True)
        self._make_workspaces()
        self._connect()
        recall_layout(memory, self, self.inspect)
        self._describe()

    @cached_property
    def label(self) -> "LabelWorkspace":
        """Made with the first case at the latest, since it must know of each print seen."""
        from fingerclass_gui.ui.label.workspace import LabelWorkspace

        label = LabelWorkspace(self.cases, self._files, self._settle)
        label.fill(self.switcher.add(label, "Label", label.menus))
        label.changed.connect(self._describe)
        return label

    def start(self, paths: Sequence[str]) -> None:
        """Open the paths once the window is up. On the very first start, open the samples."""
        if paths or not self._memory.contains("geometry"):
            QTimer.singleShot(0, self, guarded(self, partial(self.open, paths or [str(SAMPLES)])))

    def open(self, paths: Sequence[str]) -> None:
        """Open a case or a gallery, or add prints to the open case and inspect them."""
        for path in [path for path in paths if is_case(path)][:1]:
            self.cases.open(Path(path))
        if prints := [str(Path(path).absolute()) for path in paths if not is_store(path)]:
            self.cases.ready_for(prints)
            self.switcher.switch(self.inspect)
            self.inspect.open(prints)
        for path in [path for path in paths if is_gallery(path)][:1]:
            self._show_search(Path(path))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        take_drop(event)

    def dropEvent(self, event: QDropEvent) -> None:
        paths = take_drop(event)
        with reporting(self):
            if self.search and self.search.bench.isVisible() and are_prints(paths):
                self.search.receive(paths)
            else:
                self._receive(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.cases.take(None)
        if self.search:
            self.search.shut_down()
        self.inspect.shut_down()
        keep_layout(self._memory, self, self.inspect)

    def _show_evaluate(self) -> None:
        if not self.evaluate:
            from fingerclass_gui.ui.evaluate.workspace import EvaluateWorkspace

            self.evaluate = evaluate = EvaluateWorkspace(self._files)
            self.switcher.add(evaluate, "Evaluate", {"&Results": [evaluate.commands]})
            evaluate.set_case(self.cases.case)
            evaluate.prints_chosen.connect(self._inspect_only)
            evaluate.verdicts_wanted.connect(self.inspect.classify_rest)
            evaluate.label_wanted.connect(self._label)
            evaluate.adjudicate_wanted.connect(partial(self._label, Mode.ADJUDICATION))
            evaluate.import_wanted.connect(self.exchange.import_file.trigger)
        self.switcher.switch(self.evaluate)

    def _show_search(self, gallery: Path | None = None) -> None:
        if not self.search:
            from fingerclass_gui.ui.search.workspace import Search

            chosen = self._chosen_print, self._selected_prints
            self.search = Search(self, self.switcher, self.cases, self._files, *chosen)
        self.search.show(gallery)

    def _show_tenprint(self) -> None:
        if not self.tenprint:
            from fingerclass_gui.ui.tenprint.workspace import TenprintWorkspace

            self.tenprint = tenprint = TenprintWorkspace(self.commands.opening[0])
            tenprint.fill(self.switcher.add(tenprint, "Tenprint", tenprint.menus))
            tenprint.set_case(self.cases.case)
            tenprint.print_chosen.connect(self._inspect)
            tenprint.looked_at.connect(self.label.looked_at)
        self.switcher.switch(self.tenprint)

    def _receive(self, paths: Sequence[str]) -> None:
        """Prints that arrive while labelling are for labelling, and their verdicts stay unseen."""
        if self.label.isVisible() and are_prints(paths):
            self.label.ask(paths=paths)
        else:
            self.open(paths)

    def _make_workspaces(self) -> None:
        commands = self.commands
        first = commands.first | {"Re&ports": self.reports.groups}
        self.switcher = switcher = Switcher(self, first, commands.last)
        for title, key, show in (
            ("Inspect", "F2", partial(switcher.switch, self.inspect)),
            ("Label", "F3", lambda: switcher.switch(self.label)),
            ("Evaluate", "F4", self._show_evaluate),
            ("Search", "F6", self._show_search),
            ("Tenprint", "F7", self._show_tenprint),
        ):
            switcher.add_tab(title, key, show)
        bar = switcher.add(self.inspect, "Inspect", self.inspect_commands.menus)
        bar.addSeparator()
        bar.addActions(commands.opening)
        self.inspect_commands.fill(bar)
        switcher.switch(self.inspect)
        when_hidden = [*commands.labelling, self.inspect_commands.reveal]
        self.inspect.welcome.offer(commands.starts, when_hidden)

    def _connect(self) -> None:
        inspect = self.inspect
        self.cases.changed.connect(self._take_case)
        self.cases.listed.connect(self._offer_cases)
        for changed in (
            self.cases.listed,
            inspect.changed,
            self.switcher.switched,
            self.commands.identified,
        ):
            changed.connect(self._describe)
        self.switcher.switched.connect(self.statusBar().clearMessage)
        for said in (inspect.gestures.hovered, self.reports.said):
            said.connect(self.statusBar().showMessage)
        self.commands.label_wanted.connect(guarded(self, self._label))
        for changed in (self.switcher.switched, self.commands.identified):
            changed.connect(self._record_look_at_list)
        self.commands.leaving.connect(lambda: self.label.ask())
        self._offer_cases()

    def _take_case(self, case: Case | None) -> None:
        if case and (case.state.package or unfinished(case)):
            self.switcher.switch(self.label)
        for workspace in (self.inspect, self.label, self.evaluate, self.tenprint):
            if workspace is not None:
                workspace.set_case(case)
        self._record_look_at_list()

    def _record_look_at_list(self) -> None:
        """The list shows verdicts beside labels. It is recorded on coming, and again on leaving."""
        showing = self.switcher.current is self.inspect
        if (case := self.cases.case) and (showing or case is self._listed_case):
            with suppress(CaseError):  # if this cannot be written, nor can a changed label
                review(case, "list")
        self._listed_case = case if showing else None

    def _offer_cases(self) -> None:
        self.inspect.welcome.offer_cases(self.cases.recent.actions())

    def _label(self, mode: Mode | None = None, level: Level | None = None) -> None:
        self.switcher.switch(self.label)
        self.label.ask(mode)
        self.label.page.choose(level, None)

    def _inspect(self, print_id: int) -> None:
        go_to(self.inspect.prints, print_id)
        self.switcher.switch(self.inspect)

    def _inspect_only(self, print_ids: list[int], title: str) -> None:
        show_only(self.inspect.prints, print_ids, title)
        self.switcher.switch(self.inspect)

    def _settle(self) -> None:
        self.inspect.classify_rest()
        finish(self, "Adding and classifying the prints…", self.inspect.prints.filler)

    def _shown_print(self) -> int | None:
        return shown.entry.print_id if (shown := self.inspect.inspection) else None

    def _chosen_print(self) -> int | None:
        return entry.print_id if (entry := self.inspect.prints.current) else None

    def _selected_prints(self) -> list[int]:
        return [entry.print_id for entry in self.inspect.prints.selected if entry.print_id]

    def _describe(self) -> None:
        inspection, case = self.inspect.inspection, self.cases.case
        if case and inspection and inspection.entry.print_id in case.state.every_print:
            self.label.looked_at(inspection.entry.print_id)
        self.facts.describe(case, inspection)
        self.reports.refresh()
        names = inspection.entry.name if inspection else "", self.cases.title, "FingerClass"
        self.setWindowTitle(" – ".join(filter(None, names)).replace("[*]", "[*][*]"))
