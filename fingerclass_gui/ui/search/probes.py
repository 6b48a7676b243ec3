"""The commands that choose the probe. Until another is chosen, it is the print in Inspect."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog

from fingerclass_gui.casework.blinding import hidden
from fingerclass_gui.domain.scale import GREATEST_PPI, LEAST_PPI
from fingerclass_gui.session.exhibits import FromCase, enrolled, prints_in
from fingerclass_gui.ui.cases import Cases
from fingerclass_gui.ui.files import IMAGES, Files
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.search.bench import HIDDEN, Bench
from fingerclass_gui.ui.search.galleries import Galleries
from fingerclass_gui.ui.widgets import action
from fingerclass_gui.ui.worker import wait_for


class Probes(QObject):
    """`current` gives the id of the print that is chosen in Inspect, if any."""

    def __init__(
        self,
        bench: Bench,
        galleries: Galleries,
        cases: Cases,
        files: Files,
        current: Callable[[], int | None],
    ) -> None:
        super().__init__(bench)
        self._bench, self._galleries, self._cases = bench, galleries, cases
        self._files, self._current = files, current
        self._last: FromCase | None = None  # Inspect's print, when that was last looked at
        self._in_use = False  # whether that is the probe
        make = partial(action, bench)
        tip = "Search for the print that is chosen in Inspect, as you corrected it"
        self.inspected = make("Probe from Inspect", "Shift+I", tip, self._take_inspected)
        self.inspected.setIcon(icon("print"))
        tip = "Search for a print in a file, without adding it to the case"
        self.from_file = make("Probe from File…", "O", tip, self._ask, icon=icon("file"))
        tip = "Search for the print that is chosen in the gallery, among the others"
        self.from_gallery = make("Probe from Gallery", "G", tip, self._take_enrolled)
        tip = "Say how many pixels per inch the probe has, for this search"
        self.scale = make("Probe’s Resolution…", "R", tip, self._ask_scale, icon=icon("ruler"))
        self.from_file.setIconText("From File")
        self.scale.setIconText("Scale")
        self.commands = [self.inspected, self.from_file, self.from_gallery, self.scale]

    def follow(self) -> None:
        """Take up Inspect's print if it is another than last time, or has been corrected."""
        self._galleries.check_hidden()
        case, number = self._cases.case, self._current()
        known = case and number in case.state.prints
        now = FromCase.now(case, number) if case and number and known else None
        self.inspected.setEnabled(now is not None)
        changed, self._last = now != self._last, now
        if now and (changed or (self._in_use and not self._bench.probe)):
            self._take_inspected()
        elif self._in_use and not now:
            self._bench.drop_probe()

    def forget_case(self) -> None:
        if self._in_use:
            self._bench.drop_probe()
        self._bench.settle()
        self._last, self._in_use = None, False
        self.inspected.setEnabled(False)

    def open(self, path: Path) -> None:
        prints = wait_for(self._bench, "Reading the file…", lambda _: prints_in(path))
        names, agreed = [each.name for each in prints], True
        name = names[0]
        if names[1:]:
            words = "This file holds several prints. Search for"
            name, agreed = QInputDialog.getItem(self._bench, "Which Print?", words, names, 0, False)
        if agreed:
            self._in_use = False
            self._bench.take_probe(prints[names.index(name)].probe)

    def _ask(self) -> None:
        if path := self._files.existing("Probe from File", f"{IMAGES};;All files (*)"):
            self.open(path)

    def _ask_scale(self) -> None:
        if probe := self._bench.probe:
            ask = self._bench, "The Probe’s Resolution", "Pixels per inch"
            ppi, agreed = QInputDialog.getDouble(*ask, probe.print.ppi, LEAST_PPI, GREATEST_PPI, 0)
            if agreed and probe is self._bench.probe:
                self._bench.take_probe(partial(probe.at, ppi))

    def _take_inspected(self) -> None:
        if last := self._last:
            self._in_use = True
            if last.print.id in hidden(last.case):
                self._bench.drop_probe(HIDDEN)
            else:
                self._bench.take_probe(last.probe)

    def _take_enrolled(self) -> None:
        gallery, selected = self._galleries.gallery, self._bench.listing.selected
        if gallery and selected:
            self._in_use = False
            self._bench.take_probe(lambda: enrolled(gallery, selected[0], None)[0])
