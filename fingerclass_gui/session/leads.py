"""What came of one search, in words and as a table."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from fingerclass_gui import __version__
from fingerclass_gui.casework.searching import Candidates, Enrolled, Gallery, query
from fingerclass_gui.casework.searching.progress import Progress
from fingerclass_gui.domain.search import Strategy
from fingerclass_gui.formats.spreadsheets import as_text
from fingerclass_gui.session.exhibits import Exhibit

CAVEAT = "Candidates are leads to examine. No score identifies or excludes anyone."


@dataclass(frozen=True, eq=False)
class Leads:
    """`itself` is the probe's own image in the gallery, which was left out as a perfect match."""

    probe: Exhibit
    found: Candidates
    itself: Enrolled | None
    gallery: Path
    history: str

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
        return notes

    def to_csv(self) -> bytes:
        """A row for each impression compared of each candidate, with how the search was made."""
        found = self.found
        search = {
            "probe": self.probe.name,
            "probe_sha256": self.probe.sha256,
            "gallery": self.gallery.name,
            "gallery_history": self.history,
            "strategy": found.strategy,
            "searched": found.compared,
            "of": found.total,
            "version": __version__,
            "note": " ".join([*self.notes, CAVEAT]),
        }
        writer = csv.writer(text := io.StringIO())
        writer.writerow(["rank", "subject", "finger", "score", "print", "file", "sha256", *search])
        for candidate in found.candidates:
            for scored in candidate.impressions:
                kept, finger = scored.print, candidate.finger
                row = candidate.rank, finger.subject, finger.words, round(scored.score, 2)
                cells = *row, kept.id, kept.file, kept.sha256, *search.values()
                writer.writerow(as_text(c) if isinstance(c, str) else c for c in cells)
        return text.getvalue().encode("utf-8-sig", "backslashreplace")


def find_leads(gallery: Gallery, probe: Exhibit, strategy: Strategy, progress: Progress) -> Leads:
    twins = (kept for kept in gallery.prints.values() if kept.pixel_hash == probe.pixel_hash)
    itself = next(twins, None)
    without = itself.id if itself else None
    found = query(gallery, probe.template, strategy, without=without, progress=progress)
    return Leads(probe, found, itself, gallery.path, gallery.head.hash)
