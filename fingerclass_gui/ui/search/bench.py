"""The gallery, the probe and its candidates, kept in step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter

from fingerclass_gui.casework.searching import Enrolled
from fingerclass_gui.domain.search import Match, Strategy
from fingerclass_gui.session.exhibits import Exhibit, enrolled
from fingerclass_gui.session.leads import Leads, find_leads
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.search.comparison import Comparison
from fingerclass_gui.ui.search.galleries import Galleries
from fingerclass_gui.ui.search.gallery_panel import GalleryPanel
from fingerclass_gui.ui.search.leads_panel import LeadsPanel
from fingerclass_gui.ui.widgets import action
from fingerclass_gui.ui.worker import Task

NO_PROBE = "Choose a print in Inspect, open a file (O), or drop one here."
NO_CANDIDATE = "A candidate, or a print that you choose in the gallery, shows here."
READ_ONLY = " (read-only)"
HIDDEN = "Hidden until you have labelled its file’s prints. A search could give a class away."


class Bench(QSplitter):
    changed = Signal()

    def __init__(self, galleries: Galleries) -> None:
        super().__init__()
        self._galleries = galleries
        self.probe: Exhibit | None = None
        self.leads: Leads | None = None
        self._shown: Exhibit | None = None  # the probe, at the scale of the print beside it
        self._left_out: set[str] = set()  # the gallery's hidden originals
        self._held = False  # while the gallery is being changed
        self._making, self._searching, self._pairing = self._tasks = (
            Task(self),
            Task(self),
            Task(self),
        )
        make = partial(action, self)
        self.again = make("Search", "Ctrl+R", "Search the gallery for the probe", self.search)
        self.again.setIcon(icon("search"))
        tip = "Search the whole gallery, whatever the classes"
        self.rest = make("Search the Rest", "A", tip, partial(self.search, Strategy.NONE))
        self.stop = make("Stop", "Ctrl+.; Esc", "Stop the search", self._stop)
        self.listing, self.comparison = GalleryPanel(), Comparison()
        self.results = LeadsPanel(self.rest, self.stop)
        for part in (self.listing, self.comparison, self.results):
            self.addWidget(part)
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(1, 1)
        self.setSizes([210, 906, 250])
        self.listing.rows.chosen.connect(self._browse)
        self.results.chosen.connect(self._show_candidate)
        self.results.strategies.currentIndexChanged.connect(lambda: self.search())
        self._searching.progressed.connect(self.results.show_progress)
        self._searching.failed.connect(partial(self._say, "The search failed."))
        self._making.failed.connect(partial(self.drop_probe, NO_PROBE))
        self._pairing.failed.connect(partial(self.comparison.show_candidate, None))
        galleries.changing.connect(self._hold)
        galleries.changed.connect(self._list)
        galleries.hiding.connect(self._hide)
        self.drop_probe(NO_PROBE)

    @property
    def busy(self) -> bool:
        return any(task.busy for task in self._tasks)

    def take_probe(self, make: Callable[[], Exhibit]) -> None:
        """Make the probe in the background, and search for it."""
        self.drop_probe("Finding the minutiae…")
        self._say("")
        self._making.run(make, self._made)

    def drop_probe(self, notice: str = NO_PROBE) -> None:
        self._making.cancel()
        self.probe = self._shown = None
        self.comparison.show_probe(None, notice)
        self.search()

    def search(self, strategy: Strategy | None = None) -> None:
        if self._held or not self.probe or not self._galleries.catch_up():
            self._start(strategy or self.results.strategy)

    def settle(self) -> None:
        """Stop searching, and wait until nothing reads the case or the gallery."""
        if self._searching.busy:
            self._stop()
        for task in self._tasks:
            task.settle()

    def shut_down(self) -> None:
        for task in self._tasks:
            task.close()

    def _start(self, strategy: Strategy) -> None:
        gallery, probe = self._galleries.gallery, self.probe
        if self._held:
            self._say("")
        elif not gallery or not gallery.prints:
            self._say("The gallery is empty. Enrol some prints (E) to search among.")
        elif not probe:
            self._say("Choose a probe, and its candidates show here.")
        else:
            self._say("Searching…", busy=True)
            work = partial(find_leads, gallery, probe, strategy, self._left_out)
            self._searching.start(work, self._found)

    def _hide(self) -> None:
        changed = self._mask()
        if self.probe and self.probe.sha256 in self._galleries.hidden:
            self.drop_probe(HIDDEN)
        elif changed:
            self._start(self.results.strategy)

    def _mask(self) -> bool:
        """Mask the gallery's hidden prints, and say whether they are other than before."""
        catalogue, hidden = self._galleries.catalogue, self._galleries.hidden
        prints = catalogue.prints if catalogue and hidden else ()
        before, self._left_out = self._left_out, hidden.intersection(one.sha256 for one in prints)
        if changed := self._left_out != before:
            self.listing.mask_originals(self._left_out)
        return changed

    def _made(self, probe: Exhibit) -> None:
        self._galleries.check_hidden()
        if probe.sha256 in self._galleries.hidden:
            self.drop_probe(HIDDEN)
        else:
            self.probe = probe
            self.search()

    def _show_probe(self, probe: Exhibit | None) -> None:
        if probe is not self._shown:
            self._shown = probe
            self.comparison.show_probe(probe)

    def _say(self, status: str, *, busy: bool = False) -> None:
        self._searching.cancel()
        self._pairing.cancel()
        self.leads = None
        self.results.say(status, busy=busy)
        self._show_probe(self.probe)
        self.comparison.show_candidate(None, notice=NO_CANDIDATE)
        self._refresh(busy=busy)

    def _stop(self) -> None:
        self._say("The search was stopped.")

    def _found(self, leads: Leads) -> None:
        self.leads = leads
        self.results.show_leads(leads)
        self._refresh(busy=False)

    def _refresh(self, *, busy: bool) -> None:
        self.stop.setEnabled(busy)
        self.again.setEnabled(bool(self.probe and self._galleries.gallery))
        self.rest.setEnabled(bool(self.leads and self.leads.is_partial))
        self.changed.emit()

    def _hold(self) -> None:
        self._held = True
        self._say("")
        self.settle()

    def _list(self) -> None:
        self._held, gallery = False, self._galleries.gallery
        self._mask()
        name = (
            f"{gallery.path.stem}{READ_ONLY * (not self._galleries.may_change)}" if gallery else ""
        )
        self.listing.show_catalogue(self._galleries.catalogue, name)
        self._start(self.results.strategy)

    def _browse(self, kept: Enrolled) -> None:
        self.results.choose_none()
        self._show(kept, "From the gallery")

    def _show_candidate(self, kept: Enrolled, role: str) -> None:
        self.listing.rows.choose_none()
        self._show(kept, role)

    def _show(self, kept: Enrolled, role: str) -> None:
        """The last print stays up, under its own title, until this one is ready."""
        self._pairing.cancel()
        if kept.sha256 in self._left_out:
            self.comparison.show_candidate(None, notice=HIDDEN)
        elif gallery := self._galleries.gallery:
            probe = self.leads.probe_for(kept) if self.leads else self.probe
            work = partial(enrolled, gallery, kept, probe)
            self._pairing.run(work, partial(self._paired, probe, role))

    def _paired(
        self, probe: Exhibit | None, role: str, paired: tuple[Exhibit, Match | None]
    ) -> None:
        self._show_probe(probe)
        self.comparison.show_candidate(*paired, role)
