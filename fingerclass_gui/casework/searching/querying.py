"""Searching a gallery for the fingers that are most like a probe."""

import time
from dataclasses import dataclass

import numpy as np

from fingerclass_gui.batch.templates import Made
from fingerclass_gui.casework.searching.progress import Progress, unwatched
from fingerclass_gui.casework.searching.shelving import shelve, stored_templates
from fingerclass_gui.domain.gallery import Enrolled, Finger
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.search import DEFAULT_STRATEGY, Match, Strategy
from fingerclass_gui.search.matcher import THRESHOLD, match
from fingerclass_gui.search.strategies import search
from fingerclass_gui.search.template import Template
from fingerclass_gui.store.gallery import Gallery

STEPS = 1000  # in which a search's progress is told


@dataclass(frozen=True)
class Scored:
    print: Enrolled
    score: float


@dataclass(frozen=True)
class Candidate:
    """A finger worth a look, with those of its impressions that were compared, the best first."""

    rank: int
    impressions: tuple[Scored, ...]

    @property
    def finger(self) -> Finger:
        return self.impressions[0].print.finger

    @property
    def score(self) -> float:
        return self.impressions[0].score


@dataclass(frozen=True)
class Candidates:
    """The best fingers first. `compared` of the `total` prints were, which is that `share`."""

    candidates: tuple[Candidate, ...]
    strategy: Strategy
    compared: int
    total: int
    share: float
    seconds: float
    threshold: float


@dataclass(frozen=True, eq=False)
class Pairing:
    """An enrolled print's pixels and template, and how the probe's minutiae pair with its own."""

    print: Print
    template: Template
    match: Match


def query(
    gallery: Gallery,
    probe: Template,
    strategy: Strategy = DEFAULT_STRATEGY,
    *,
    top: int = 20,
    without: int | None = None,
    progress: Progress = unwatched,
) -> Candidates:
    """Up to `top` fingers that score above 0. `without` is the id of a print to leave out.

    The first query after a change loads the gallery, which `shelve` can do beforehand.
    """
    shelved = shelve(gallery, progress=progress)
    row = None if without is None else shelved.prints.index(gallery.find(without))

    def tell(part: float) -> None:
        progress(round(part * STEPS), STEPS)

    start = time.perf_counter()
    found = search(probe, shelved.shelf, strategy, without=row, progress=tell)
    seconds = time.perf_counter() - start
    fingers = shelved.fingers[found.rows]
    firsts = np.sort(np.unique(fingers[found.scores > 0], return_index=True)[1])[:top]
    candidates = []
    for rank, first in enumerate(firsts, 1):
        own = fingers == fingers[first]
        scored = zip(found.rows[own], found.scores[own].tolist(), strict=True)
        candidates.append(Candidate(rank, tuple(Scored(shelved.prints[r], s) for r, s in scored)))
    counts = len(found.rows), len(shelved.prints) - (row is not None)
    return Candidates(tuple(candidates), strategy, *counts, found.share, seconds, THRESHOLD)


def pair_with(gallery: Gallery, probe: Template, id_: int) -> Pairing:
    """All that is needed to show an enrolled print beside the probe."""
    print_, template = gallery.load(id_), next(stored_templates(gallery, [id_]))
    return Pairing(print_, template, match(probe, template))


def warnings_on(made: Made) -> list[str]:
    """What may keep a print's mates from being found."""
    template = Template.from_bytes(made.template)
    weak = match(template, template).score < THRESHOLD
    sparse = "It has too few minutiae for any mate to reach the threshold."
    return [*made.source.stored.notes, *[sparse] * weak]
