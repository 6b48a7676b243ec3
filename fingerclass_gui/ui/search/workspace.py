"""The Search workspace: two pages, each with its own menus and toolbar, under one tab."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QWidget

from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.cases import CaseController, CurrentPrint
from fingerclass_gui.ui.empty_state import NoticeStack
from fingerclass_gui.ui.search.experiment import ExperimentPage
from fingerclass_gui.ui.search.gallery import GalleryController
from fingerclass_gui.ui.search.query_page import ProbeCommands, QueryPage
from fingerclass_gui.ui.switcher import WorkspaceSwitcher
from fingerclass_gui.ui.widgets import Menus, action

ADVICE = (
    "A gallery holds enrolled prints, by subject and finger. Make one or open one, and you can "
    "search it for the fingers that are most like a print."
)


class SearchWorkspace(QObject):
    """Joins the two pages. `current` and `selected` give print ids from Inspect's list."""

    def __init__(
        self,
        switcher: WorkspaceSwitcher,
        cases: CaseController,
        current: CurrentPrint,
        selected: Callable[[], list[int]],
    ) -> None:
        super().__init__(cases.window)
        self._switcher, self._files = switcher, cases.files
        galleries = self.galleries = GalleryController(cases, selected)
        self.query = QueryPage(galleries)
        self.probes = ProbeCommands(self.query, cases, current)
        self.page = NoticeStack(self.query, galleries.new, galleries.open_one)
        self.experiment = ExperimentPage(galleries, cases.files, self.query.stop_and_wait)
        self._last: QWidget = self.page
        self._add_pages(partial(action, cases.window))
        self.query.changed.connect(self._refresh)
        self.query.listing.rows.selectionModel().selectionChanged.connect(self._refresh)
        switcher.switched.connect(self._follow)
        cases.changed.connect(self._take_case)
        cases.listed.connect(galleries.check_hidden)
        self._take_case(cases.case)
        self._refresh()

    def show(self, gallery: Path | None = None) -> None:
        """Come to the front with this gallery. The first time, that of the last run will do."""
        self._show_page(self.page if gallery else self._last)
        if gallery:
            self.galleries.open(gallery)
        else:
            self.galleries.recall()

    def receive(self, paths: Sequence[str]) -> None:
        """Take dropped files: a single one is a probe, and more are to be enrolled."""
        if len(paths) > 1 or Path(paths[0]).is_dir():
            self.galleries.enrol(paths)
        else:
            self.probes.open(Path(paths[0]))

    def shut_down(self) -> None:
        self.galleries.shut_down()
        self.query.shut_down()

    def _add_pages(self, make: Callable[..., QAction]) -> None:
        query, galleries, experiment = self.query, self.galleries, self.experiment
        views, results, self._pages = query.comparison, query.results, QActionGroup(self)
        for title, key, tip, page in (
            ("Candidates", "Ctrl+1", "Search the gallery for one print", self.page),
            ("Experiment", "Ctrl+2", "Measure the four strategies on your prints", experiment),
        ):
            turn = partial(self._show_page, page)
            self._pages.addAction(make(title, key, tip, turn, checked=page is self.page))
        tip = "Erase the selected prints from the gallery, for good"
        self.remove = make("Remove from Gallery…", "Del", tip, self._remove, icon="delete")
        self.remove.setIconText("Remove")
        tip = "Save the candidate list as CSV"
        self.export = make("Export Candidates…", "Ctrl+E", tip, self._export, icon="trace")
        self.export.setIconText("Export")
        find = make("Filter", "Ctrl+F", "Filter the gallery’s list", query.listing.filter.setFocus)
        pages, files = self._pages.actions(), [galleries.new, galleries.open_one, galleries.close]
        searches = [results.choose_strategy, query.again, query.rest, query.stop]
        menus: Menus = {
            "&File": [[self.export]],
            "&Gallery": [files, galleries.enrols, [find, self.remove]],
            "&Search": [self.probes.commands, searches, results.commands],
            "&View": [pages, views.zooms, [views.linked, views.upright, views.as_scanned]],
            "&Overlays": [[*views.switches, views.toggle_all], views.steps],
        }
        bar = self._switcher.add(self.page, "Search", menus)
        probes = [*self.probes.commands[:2], self.probes.scale, query.again]
        bar.add_groups(pages, [galleries.enrols[0], self.remove], probes)
        bar.add_at_right(self.export)
        menus = {
            "&File": [[experiment.export]],
            "&Gallery": [files],
            "&Search": [[experiment.run]],
            "&View": [pages],
        }
        bar = self._switcher.add(experiment, "Search", menus)
        bar.add_groups(pages)
        bar.add_at_right(experiment.export)

    def _show_page(self, page: QWidget) -> None:
        self._last = page
        self._pages.actions()[0 if page is self.page else 1].setChecked(True)
        self._switcher.switch(page)
        page.setFocus()

    def _follow(self) -> None:
        if self.page.isVisible():
            self.probes.follow()
        elif self.experiment.isVisible():
            self.galleries.check_hidden()

    def _take_case(self, case: Case | None) -> None:
        self.probes.forget_case()
        self.galleries.check_hidden()
        if case:
            case.listeners.append(self._case_changed)

    def _case_changed(self, kinds: set[str]) -> None:
        if kinds & {"identify", "session"}:  # other prints may be hidden now
            self.galleries.check_hidden()

    def _remove(self) -> None:
        self.galleries.remove(self.query.listing.selected)

    def _export(self) -> None:
        if result := self.query.result:
            self._files.export("candidates.csv", result.to_csv())

    def _refresh(self) -> None:
        galleries, result = self.galleries, self.query.result
        selected = len(self.query.listing.selected)
        self.remove.setEnabled(selected > 0 and galleries.may_change)
        self.probes.scale.setEnabled(self.query.probe is not None)
        self.probes.from_gallery.setEnabled(selected == 1)
        self.probes.from_file.setEnabled(galleries.gallery is not None)
        self.export.setEnabled(bool(result and result.found.candidates))
        if galleries.gallery:
            self.page.show_content()
        else:
            advice = f"{galleries.failure}\n\n{ADVICE}".strip()
            self.page.show_notice("No gallery is open", advice, galleries.new, galleries.open_one)
