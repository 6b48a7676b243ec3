"""Searching a gallery for the fingers most like a probe, and the candidates as CSV rows."""

import csv
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, TextIO

import numpy as np

from fingerclass_gui import __version__
from fingerclass_gui.batch.templates import PrintTemplate, template_of
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.progress import Progress, no_progress
from fingerclass_gui.domain.scale import MAX_PPI, MIN_PPI
from fingerclass_gui.domain.search import DEFAULT_STRATEGY, EnrolledPrint, Finger, Strategy
from fingerclass_gui.formats.exports import escape_formula
from fingerclass_gui.gallery.templates import GalleryTemplates, load_templates
from fingerclass_gui.matching.matcher import MATCH_THRESHOLD, match, match_scores
from fingerclass_gui.matching.strategies import RankedRows, search
from fingerclass_gui.matching.template import Template
from fingerclass_gui.provenance import template_digest
from fingerclass_gui.store.gallery import Gallery

MIN_SCORE = 0.05  # a lower one would read 0.0
# Times a guessed ppi. The matcher bears a ppi that is 10% too low or 15% too high.
OTHER_SCALES = (0.62, 0.79, 1.25, 1.52)
CsvRow = Sequence[str | int | float | None]

CAVEAT = "Candidates are leads to examine. No score identifies or excludes anyone."
PRINT_KEYS = ("print", "subject", "position", "finger", "file", "index", "ppi", "sha256")
_FINDING = ("rank", "score", "probe_ppi", *PRINT_KEYS)
_SEARCH = ("strategy", "compared", "total", "share_searched")
_RECORD = ("probe_sha256", "gallery", "gallery_history", "version", "note", "digest")
QUERY_KEYS = ("probe", *_SEARCH, *_FINDING, *_RECORD)


@dataclass(frozen=True)
class ScoredPrint:
    """An enrolled print and its score, at `probe_ppi` (None if the probe came as a template)."""

    print: EnrolledPrint
    score: float
    probe_ppi: float | None = None


@dataclass(frozen=True)
class Candidate:
    """A finger worth a look, with those of its impressions that were compared, the best first."""

    rank: int
    impressions: tuple[ScoredPrint, ...]

    @property
    def finger(self) -> Finger:
        return self.impressions[0].print.finger

    @property
    def score(self) -> float:
        return self.impressions[0].score


@dataclass(frozen=True)
class CandidateList:
    """The result of a query: the best fingers first, from `compared` of the `total` prints.

    `share` is the part of the gallery searched, from 0 to 1. `scales` are the probe's ppi in each
    search, its own first. Of several searches, `compared` and `share` tell of the narrowest.
    """

    candidates: tuple[Candidate, ...]
    strategy: Strategy
    compared: int
    total: int
    share: float
    seconds: float
    threshold: float
    scales: tuple[float, ...] = ()


def query(
    gallery: Gallery,
    probe: Print | Template,
    strategy: Strategy = DEFAULT_STRATEGY,
    *,
    top: int = 20,
    without: int | None = None,
    hidden: Collection[str] = (),
    make: Callable[[Print], Template] = template_of,
    progress: Progress = no_progress,
) -> CandidateList:
    """The `top` fingers that are most like a probe. The first query after a change is slower.

    The print with the id `without` is left out, as are those of the files whose hashes are
    `hidden`. A probe whose scale is a guess is tried at others too if no score reaches the
    threshold. `make` gives its template at each.
    """
    loaded = load_templates(gallery, hidden=hidden, progress=progress)
    row = None if without is None else loaded.prints.index(gallery.find(without))
    attempts: list[_Attempt] = []

    for ppi, template in _probe_templates(probe, make):
        start = time.perf_counter()
        found = search(template, loaded.array, strategy, without=row, progress=progress)
        attempts.append(_Attempt(ppi, template, found, time.perf_counter() - start))
        if attempts[0].found.scores.max(initial=0) >= MATCH_THRESHOLD:
            break
    narrowest = min((each.found for each in attempts), key=lambda found: found.share)
    return CandidateList(
        _ranked(loaded, attempts, top),
        Strategy(strategy),
        len(narrowest.rows),
        len(loaded.prints) - (row is not None),
        narrowest.share,
        sum(each.seconds for each in attempts),
        MATCH_THRESHOLD,
        tuple(each.ppi for each in attempts if each.ppi),
    )


@dataclass(frozen=True, eq=False)
class _Attempt:
    """The search at one scale."""

    ppi: float | None
    template: Template
    found: RankedRows
    seconds: float


def _probe_templates(
    probe: Print | Template, make: Callable[[Print], Template]
) -> Iterator[tuple[float | None, Template]]:
    if isinstance(probe, Template):
        yield None, probe
        return
    yield probe.ppi, make(probe)
    for factor in OTHER_SCALES if probe.ppi_source.is_guess else ():
        if MIN_PPI <= (ppi := float(round(factor * probe.ppi))) <= MAX_PPI:
            with suppress(UnreadableError):  # it would be larger than any page
                yield ppi, make(replace(probe, ppi=ppi))


def _ranked(loaded: GalleryTemplates, attempts: list[_Attempt], top: int) -> tuple[Candidate, ...]:
    """The best fingers, scored again in full, since a search screens most prints to 0."""
    best = np.full(len(loaded.prints), -1.0)
    for each in attempts:
        np.maximum.at(best, each.found.rows, each.found.scores)
    fingers = loaded.fingers[np.argsort(-best, kind="stable")[: np.sum(best >= MIN_SCORE)]]
    listed = fingers[np.sort(np.unique(fingers, return_index=True)[1])[:top]]
    rows = np.flatnonzero(np.isin(loaded.fingers, listed) & (best >= 0))
    full = np.array([match_scores(each.template, loaded.array, rows) for each in attempts])
    best, scales = full.max(axis=0), full.argmax(axis=0)
    by_finger: dict[int, list[ScoredPrint]] = {}
    for at in np.argsort(-best, kind="stable"):
        scored = ScoredPrint(loaded.prints[rows[at]], float(best[at]), attempts[scales[at]].ppi)
        by_finger.setdefault(loaded.fingers[rows[at]], []).append(scored)
    return tuple(Candidate(rank, tuple(own)) for rank, own in enumerate(by_finger.values(), 1))


def warnings_on(made: PrintTemplate) -> list[str]:
    """What may keep a print's mates from being found."""
    template = Template.from_bytes(made.template)
    warnings = list(made.source.stored.notes)
    if match(template, template).score < MATCH_THRESHOLD:
        warnings.append("It has too few minutiae for any mate to reach the threshold.")
    return warnings


class QueryRecord(NamedTuple):
    """The probe's name, file's hash and own scale; the gallery's name and its history's hash."""

    probe: str
    sha256: str
    ppi: float
    gallery: str
    history: str


def print_row(print_: EnrolledPrint) -> CsvRow:
    """The cells of an enrolled print, in the order of PRINT_KEYS."""
    whose = print_.finger.subject, print_.finger.position, print_.finger.words
    return print_.id, *whose, print_.file, print_.index, print_.ppi, print_.sha256 or None


def query_rows(
    record: QueryRecord,
    found: CandidateList,
    notes: Iterable[str],
    *,
    impressions: int | None = None,
) -> list[CsvRow]:
    """Rows of QUERY_KEYS: up to `impressions` for each candidate, or one that has none."""
    search = found.strategy, found.compared, found.total, round(found.share, 6)
    note = " ".join([*notes, CAVEAT])
    origin = record.sha256, record.gallery, record.history, __version__, note, template_digest()
    findings: list[CsvRow] = [
        (each.rank, round(one.score, 3), one.probe_ppi or record.ppi, *print_row(one.print))
        for each in found.candidates
        for one in each.impressions[:impressions]
    ]
    return [(record.probe, *search, *row, *origin) for row in findings or [[None] * len(_FINDING)]]


def scale_notes(found: CandidateList) -> list[str]:
    """What was done about a probe whose scale is a guess."""
    if not found.scales[1:]:
        return []
    own, others = found.scales[0], ", ".join(f"{ppi:g}" for ppi in found.scales[1:])
    return [f"The probe’s {own:g} ppi is a guess, so it was also searched for at {others} ppi."]


def write_csv(stream: TextIO, keys: Sequence[str], rows: Iterable[CsvRow]) -> None:
    """Write a heading and rows, so that no text can run as a spreadsheet formula."""
    writer = csv.writer(stream, lineterminator="\n")
    for row in (keys, *rows):
        writer.writerow(escape_formula(cell) if isinstance(cell, str) else cell for cell in row)
