"""The gallery, the probe and its candidates, kept in step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter

from fingerclass_gui.casework.searching import Enrolled
from fingerclass_gui.domain.search import Match, Strategy
from fingerclass_gui.session.exhibits import Exhibit, enrolled, hidden_originals
from fingerclass_gui.session.leads import Leads, find_leads
from fingerclass_gui.store.case import Case
from fingerclass_gui.ui.icons import icon
from fingerclass_gui.ui.search.comparison import Comparison
from fingerclass_gui.ui.search.galleries import Galleries
from fingerclass_gui.ui.search.gallery_panel import GalleryPanel
from fingerclass_gui.ui.search.leads_panel import LeadsPanel
from fingerclass_gui.ui.widgets import action
from fingerclass_gui.ui.worker import Task

NO_PROBE = "Choose a print in Inspect, open a file (O), or drop one here."
NO_CANDIDATE = "A candidate, or a print that you choose in the gallery, shows here."
HIDDEN = "Hidden until you have labelled its file’s prints. A search could give a class away."


class Bench(QSplitter):
    """`case` gives the open case, some of whose prints may be hidden from the examiner."""

    changed = Signal()

    def __init__(self, galleries: Galleries, case: Callable[[], Case | None]) -> None:
        super().__init__()
        self._galleries, self._case = galleries, case
        self.probe: Exhibit | None = None
        self.leads: Leads | None = None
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
        self.probe = None
        self.comparison.show_probe(None, notice)
        self.search()

    def search(self, strategy: Strategy | None = None) -> None:
        gallery, probe = self._galleries.gallery, self.probe
        if self._held:
            self._say("")
        elif not gallery or not gallery.prints:
            self._say("The gallery is empty. Enrol some prints (E) to search among.")
        elif not probe:
            self._say("Choose a probe, and its candidates show here.")
        else:
            self._say("Searching…", busy=True)
            work = partial(find_leads, gallery, probe, strategy or self.results.strategy)
            self._searching.start(work, self._found)

    def hide_what_is_hidden(self) -> None:
        unseen, shown = hidden_originals(self._case()), self.comparison.other
        if self.probe and self.probe.sha256 in unseen:
            self.drop_probe(HIDDEN)
        elif shown and shown.sha256 in unseen:
            self.comparison.show_candidate(None, notice=HIDDEN)

    def settle(self) -> None:
        """Stop searching, and wait until nothing reads the case or the gallery."""
        if self._searching.busy:
            self._stop()
        for task in self._tasks:
            task.settle()

    def shut_down(self) -> None:
        for task in self._tasks:
            task.close()

    def _made(self, probe: Exhibit) -> None:
        self.probe = probe
        self.comparison.show_probe(probe)
        self.search()
        self.hide_what_is_hidden()

    def _say(self, status: str, *, busy: bool = False) -> None:
        self._searching.cancel()
        self._pairing.cancel()
        self.leads = None
        self.results.say(status, busy=busy)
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
        self.listing.show_catalogue(self._galleries.catalogue, gallery.path.stem if gallery else "")
        self.search()

    def _browse(self, kept: Enrolled) -> None:
        self.results.choose_none()
        self._show(kept, "From the gallery")

    def _show_candidate(self, kept: Enrolled, role: str) -> None:
        self.listing.rows.choose_none()
        self._show(kept, role)

    def _show(self, kept: Enrolled, role: str) -> None:
        """The last print stays up, under its own title, until this one is ready."""
        self._pairing.cancel()
        if gallery := self._galleries.gallery:
            self._pairing.run(
                partial(enrolled, gallery, kept, self.probe), partial(self._paired, role)
            )

    def _paired(self, role: str, paired: tuple[Exhibit, Match | None]) -> None:
        self.comparison.show_candidate(*paired, role)
        self.hide_what_is_hidden()
