"""What came of one search, in words and as a table."""

import io
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from fingerclass_gui.casework.progress import Progress
from fingerclass_gui.casework.searching import Candidates, Enrolled, Gallery, query
from fingerclass_gui.casework.searching.listing import (
    QUERY_KEYS,
    Asked,
    query_rows,
    scale_notes,
    write_csv,
)
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.search import Strategy
from fingerclass_gui.search.template import Template
from fingerclass_gui.session.exhibits import Exhibit


@dataclass(frozen=True, eq=False)
class Leads:
    """`itself` is the probe's own image in the gallery, which was left out as a perfect match.

    So were `hidden` prints. `scaled` holds the probe at each ppi that was tried.
    """

    probe: Exhibit
    found: Candidates
    itself: Enrolled | None
    gallery: Path
    history: str
    hidden: int
    scaled: Mapping[float | None, Exhibit]

    def probe_for(self, kept: Enrolled) -> Exhibit:
        """The probe at the scale that gave a listed print its score."""
        listed = (scored for each in self.found.candidates for scored in each.impressions)
        return next((self.scaled[one.probe_ppi] for one in listed if one.print == kept), self.probe)

    @property
    def is_partial(self) -> bool:
        return self.found.compared < self.found.total

    @property
    def coverage(self) -> str:
        found = self.found
        # Rounding must not make a part look like none or all.
        percent = min(max(100 * found.share, 0.1 * bool(found.compared)), 99.9)
        part = f"{found.compared:,} of {found.total:,} prints ({percent:.1f}%)"
        whole = f"all {found.total:,} prints" if found.total != 1 else "the one print"
        took = f"{found.seconds:.1f} s" if found.seconds >= 1 else f"{1000 * found.seconds:.0f} ms"
        return f"Searched {part if self.is_partial else whole} in {took}."

    @property
    def notes(self) -> list[str]:
        notes = []
        if not self.probe.template.minutiae:
            notes.append("No minutiae were found in the probe.")
        elif not self.found.candidates:
            notes.append("No print that was searched is at all like the probe.")
        elif self.found.candidates[0].score < self.found.threshold:
            notes.append("Even the best score is as low as those of unrelated prints.")
        if self.probe.template.secondary is None and self.found.strategy is not Strategy.NONE:
            notes.append("The probe is unclassifiable, so no class was left out.")
        if self.itself:
            notes.append(f"Left out: the probe’s own image, enrolled as {self.itself.finger}.")
        if self.hidden:
            notes.append(f"Prints left out until you have labelled them: {self.hidden:,}.")
        return notes + scale_notes(self.found)

    def to_csv(self) -> bytes:
        """A row for each impression compared of each candidate, with how the search was made."""
        probe, text = self.probe, io.StringIO()
        asked = Asked(probe.name, probe.sha256, probe.print.ppi, self.gallery.name, self.history)
        write_csv(text, QUERY_KEYS, query_rows(asked, self.found, self.notes))
        return text.getvalue().encode("utf-8-sig", "backslashreplace")


def find_leads(
    gallery: Gallery,
    probe: Exhibit,
    strategy: Strategy,
    hidden: Collection[str],
    progress: Progress,
) -> Leads:
    """The prints of the originals whose hashes are `hidden` are not searched."""
    shown = [kept for kept in gallery.prints.values() if kept.sha256 not in hidden]
    itself = next((kept for kept in shown if kept.pixel_hash == probe.pixel_hash), None)
    without = itself.id if itself else None
    scaled: dict[float | None, Exhibit] = {}

    def make(print_: Print) -> Template:
        scaled[print_.ppi] = probe.tried_at(print_.ppi)
        return scaled[print_.ppi].template

    found = query(
        gallery, probe.print, strategy, without=without, hidden=hidden, make=make, progress=progress
    )
    unseen = len(gallery.prints) - len(shown)
    return Leads(probe, found, itself, gallery.path, gallery.head.hash, unseen, scaled)
