"""REWRITE THIS DOCSTRING.

The paper's search experiment on a lab's own prints.

Searching a shelf with each probe by every strategy, and counting what comes of it.

Scoring every pair of some prints with the full matcher.
"""

import time
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.batch.templates import TemplatePurpose
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.positions import is_latent
from fingerclass_gui.domain.progress import Progress, no_progress
from fingerclass_gui.domain.search import EnrolledPrint, Finger, Strategy
from fingerclass_gui.evaluation.search import SearchTally, StrategyResult
from fingerclass_gui.formats.folders import StrPath
from fingerclass_gui.gallery.naming import (
    BY_NAME,
    ByLabels,
    NamedPrint,
    Naming,
    distinct_files,
    named_prints,
)
from fingerclass_gui.gallery.templates import load_templates, number_fingers, stored_templates
from fingerclass_gui.matching.matcher import MATCH_THRESHOLD, match_scores
from fingerclass_gui.matching.strategies import search
from fingerclass_gui.matching.template import Template
from fingerclass_gui.matching.template_array import TemplateArray
from fingerclass_gui.provenance import template_digest
from fingerclass_gui.report.search import SearchReport
from fingerclass_gui.store.gallery import Gallery
from fingerclass_gui.store.history import digest
from fingerclass_gui.workers.pool import worker_count

DEFAULT_ENROLLED = 3  # enrolled of each finger
HIDDEN = "prints that are hidden from the examiner"

PROBES_AT_ONCE = 64  # probes scored before their scores are handed on, which bounds the memory


def experiment_on_files(
    paths: Iterable[StrPath] | StrPath,
    naming: Naming = BY_NAME,
    *,
    enrolled: int = DEFAULT_ENROLLED,
    threshold: float = MATCH_THRESHOLD,
    ppi: float | None = None,
    hidden: Collection[str] = (),
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> SearchReport:
    """Enrol each finger's first impressions, and probe with the rest. No gallery is written.

    A finger with no more than `enrolled` keeps its last as a probe, unless it has only one.
    A latent is only ever a probe.
    The files whose hashes are `hidden` are left out. Raises UnreadableError if no probe has a mate.
    """
    record = _Experiment(hidden)
    prints = record.read(paths, naming, (), ppi, jobs, progress)
    latents = [one for one in prints if is_latent(one.made.source.impression)]
    prints = [one for one in prints if not is_latent(one.made.source.impression)]
    counts, seen = Counter(print_.finger for print_ in prints), Counter[Finger]()
    shelved: list[NamedPrint] = []
    probes = [one for one in latents if one.finger.known]
    if unknown := len(latents) - len(probes):
        record.left_out["latents of an unknown finger"] = unknown
    for print_ in prints:
        seen[print_.finger] += 1
        room = max(1, min(enrolled, counts[print_.finger] - 1))
        is_probe = print_.finger.known and seen[print_.finger] > room
        (probes if is_probe else shelved).append(print_)
    record.protocol = (
        f"Each finger's first impressions by file name were enrolled, up to {enrolled}. The rest, "
        f"and always the last of two or more, were probes. {record.protocol}"
    )
    fingers = [print_.finger for print_ in shelved]
    shelf = TemplateArray(_templates(shelved), number_fingers(fingers).tolist())
    trials = [_Probe(print_.finger) for print_ in probes]
    return record.run(shelf, fingers, trials, _templates(probes), threshold, progress)


def experiment_on_gallery(
    gallery: Gallery,
    probes: Iterable[StrPath] | StrPath | None = None,
    naming: Naming = BY_NAME,
    *,
    threshold: float = MATCH_THRESHOLD,
    ppi: float | None = None,
    hidden: Collection[str] = (),
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> SearchReport:
    """Search a gallery with the prints in `probes`, whose fingers `naming` gives.

    With none, each enrolled print that has a mate is searched for among all the others.
    Raises UnreadableError if no probe has a mate.
    """
    shelved = load_templates(gallery, hidden=hidden, jobs=jobs, progress=progress)
    record = _Experiment(hidden, [gallery.path.name], hashes={"gallery history": gallery.head.hash})
    record.left_out[HIDDEN] = len(gallery.prints) - len(shelved.prints)
    fingers = [print_.finger for print_ in shelved.prints]
    if probes is None:
        rows = np.flatnonzero(np.bincount(shelved.fingers)[shelved.fingers] > 1).tolist()
        trials = [_Probe(fingers[row], row) for row in rows]
        templates = stored_templates(gallery, [shelved.prints[row].id for row in rows])
        record.protocol = "Each enrolled print that has a mate was a probe against all the others."
        return record.run(shelved.shelf, fingers, trials, templates, threshold, progress)
    prints = record.read(probes, naming, shelved.prints, ppi, jobs, progress)
    known = [print_ for print_ in prints if print_.finger.known]
    record.left_out["probes of an unknown finger"] = len(prints) - len(known)
    record.protocol = f"The files were probes against the whole gallery. {record.protocol}"
    trials = [_Probe(print_.finger) for print_ in known]
    return record.run(shelved.shelf, fingers, trials, _templates(known), threshold, progress)


def _templates(prints: Iterable[NamedPrint]) -> Iterable[Template]:
    return (Template.from_bytes(print_.made.template) for print_ in prints)


class _Probe(NamedTuple):
    """`row` is its own place on the shelf, if it has one."""

    finger: Finger
    row: int | None = None


@dataclass
class _Experiment:
    """What the report will say of the prints."""

    hidden: Collection[str]
    sources: list[str] = field(default_factory=list)
    protocol: str = ""
    hashes: dict[str, str] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    def read(
        self,
        paths: Iterable[StrPath] | StrPath,
        naming: Naming,
        enrolled: Sequence[EnrolledPrint],
        ppi: float | None,
        jobs: int | None,
        progress: Progress,
    ) -> list[NamedPrint]:
        """The prints in those paths, less copies: an image would be its own perfect mate."""
        given = (
            list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
        )
        files, prints = distinct_files(given), []
        seen = {print_.pixel_hash for print_ in enrolled}
        for print_ in named_prints(
            files, naming, self.problems, ppi, jobs, progress, enrolled, TemplatePurpose.SEARCH
        ):
            if print_.sha256 in self.hidden:
                self.left_out[HIDDEN] += 1
            elif print_.made.pixel_hash in seen:
                self.left_out["copies of an image that is in the experiment already"] += 1
            else:
                seen.add(print_.made.pixel_hash)
                prints.append(print_)
        self.left_out["files or prints that were unreadable or had no finger"] = len(self.problems)
        self.sources.append(
            Path(given[0]).resolve().name if len(given) == 1 else f"{len(files):,} files"
        )
        self.hashes["prints"] = digest("".join(each.made.pixel_hash for each in prints).encode())
        self.protocol = f"Fingers are {_origin(naming)}."
        if ppi:
            self.protocol += f" The files were read at {ppi:g} ppi."
        return prints

    def run(
        self,
        shelf: TemplateArray,
        fingers: Sequence[Finger],
        probes: Sequence[_Probe],
        templates: Iterable[Template],
        threshold: float,
        progress: Progress,
    ) -> SearchReport:
        if set(fingers).isdisjoint(probe.finger for probe in probes):
            why = "No probe has a mate: the experiment needs two impressions of some known finger."
            raise UnreadableError(" ".join([why, *self.problems[:1]]))
        outcomes, unsure = _run_trials(shelf, fingers, probes, templates, threshold, progress)
        self.left_out["pairs of one subject that may or may not be of one finger"] = unsure
        return SearchReport(
            outcomes,
            threshold,
            source=" and ".join(self.sources),
            protocol=self.protocol,
            enrolled=len(fingers),
            fingers=int(number_fingers(fingers).max()) + 1,
            probes=len(probes),
            template_version=template_digest(),
            hashes=self.hashes,
            left_out=dict(+self.left_out),
            problems=tuple(self.problems),
        )


def _origin(naming: Naming) -> str:
    if isinstance(naming, ByLabels):
        return f"from {Path(naming.path).name}"
    return f"all of {naming.subject}" if isinstance(naming, Finger) else "from the file names"


def _run_trials(
    shelf: TemplateArray,
    fingers: Sequence[Finger],
    probes: Sequence[_Probe],
    templates: Iterable[Template],
    threshold: float,
    progress: Progress,
) -> tuple[tuple[StrategyResult, ...], int]:
    """Each strategy's figures, and how many pairs were left out as neither mates nor impostors.

    Such a pair is of one subject, with nothing to say whether it is of one finger.
    """
    tallies = {each: SearchTally(each, number_fingers(fingers), threshold) for each in Strategy}
    rows_of: dict[str, list[int]] = {}
    for row, finger in enumerate(fingers):
        rows_of.setdefault(finger.subject, []).append(row)
    unsure = done = 0

    def tell(_: float) -> None:
        progress(done, len(probes))

    for done, (probe, template) in enumerate(zip(probes, templates, strict=True)):
        tell(0)
        mates, impostors = np.zeros(len(fingers), bool), np.ones(len(fingers), bool)
        for row in rows_of.get(probe.finger.subject, ()):
            same = _same(probe.finger, fingers[row])
            mates[row], impostors[row] = same is True and row != probe.row, same is False
            unsure += same is None
        if not done:  # what only the first search pays for is charged to no strategy
            for strategy in Strategy:
                search(template, shelf, strategy, progress=tell)
        for strategy, tally in tallies.items():
            start = time.perf_counter()
            found = search(template, shelf, strategy, without=probe.row, progress=tell)
            seconds = time.perf_counter() - start
            tally.add(found.rows, found.scores, mates, impostors, seconds, found.share)
    progress(len(probes), len(probes))
    return tuple(tally.outcome() for tally in tallies.values()), unsure


def _same(one: Finger, other: Finger) -> bool | None:
    """Whether two fingers of one subject are the same, or None if that is not known."""
    return one == other if (one.position and other.position) or (one.name and other.name) else None


def score_pairs(
    templates: Sequence[Template], threads: int | None = None
) -> Generator[NDArray[np.float32], None, None]:
    """For each template but the last, its scores against all that come after it."""
    shelf, probes = TemplateArray(templates), range(len(templates) - 1)

    def row(at: int) -> NDArray[np.float32]:
        return match_scores(templates[at], shelf, np.arange(at + 1, len(templates)))

    with ThreadPoolExecutor(threads or worker_count(len(templates))) as pool:
        for start in probes[::PROBES_AT_ONCE]:
            yield from pool.map(row, probes[start : start + PROBES_AT_ONCE])
