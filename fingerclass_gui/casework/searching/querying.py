"""Searching a gallery for the fingers that are most like a probe."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from fingerclass_gui.batch.templates import Made, template_of
from fingerclass_gui.casework.progress import Progress, unwatched
from fingerclass_gui.casework.searching.shelving import Shelved, shelve, stored_templates
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.gallery import Enrolled, Finger
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.scale import GREATEST_PPI, LEAST_PPI
from fingerclass_gui.domain.search import DEFAULT_STRATEGY, Match, Strategy
from fingerclass_gui.search.matcher import THRESHOLD, match, scores
from fingerclass_gui.search.strategies import Found, search
from fingerclass_gui.search.template import Template
from fingerclass_gui.store.gallery import Gallery

STEPS = 1000  # in which a search's progress is told
LEAST_SCORE = 0.05  # a lower one would read 0.0
# Times a guessed ppi. The matcher bears a ppi that is 10% too low or 15% too high.
OTHER_SCALES = (0.62, 0.79, 1.25, 1.52)


@dataclass(frozen=True)
class Scored:
    """`probe_ppi` is the probe's scale that gave the score, or None if it came as a template."""

    print: Enrolled
    score: float
    probe_ppi: float | None = None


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
    """The best fingers first. `compared` of the `total` prints were, which is that `share`.

    `scales` are those at which a print was searched for, in ppi, its own first. Of several
    searches, `compared` tells of the narrowest.
    """

    candidates: tuple[Candidate, ...]
    strategy: Strategy
    compared: int
    total: int
    share: float
    seconds: float
    threshold: float
    scales: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Pairing:
    """An enrolled print's pixels and template, and how the probe's minutiae pair with its own."""

    print: Print
    template: Template
    match: Match


def query(
    gallery: Gallery,
    probe: Print | Template,
    strategy: Strategy = DEFAULT_STRATEGY,
    *,
    top: int = 20,
    without: int | None = None,
    hidden: Collection[str] = (),
    make: Callable[[Print], Template] = template_of,
    progress: Progress = unwatched,
) -> Candidates:
    """Up to `top` fingers. `without` is a print's id to leave out, and `hidden` as in `shelve`.

    A print whose scale is a guess is tried at others too if no score reaches the threshold.
    `make` gives its template at each. The first query after a change loads the gallery.
    """
    shelved = shelve(gallery, hidden=hidden, progress=progress)
    row = None if without is None else shelved.prints.index(gallery.find(without))
    tries: list[_Try] = []

    def tell(part: float) -> None:
        progress(round(part * STEPS), STEPS)

    for ppi, template in _templates(probe, make):
        start = time.perf_counter()
        found = search(template, shelved.shelf, strategy, without=row, progress=tell)
        tries.append(_Try(ppi, template, found, time.perf_counter() - start))
        if tries[0].found.scores.max(initial=0) >= THRESHOLD:
            break
    least = min((each.found for each in tries), key=lambda found: found.share)
    return Candidates(
        _ranked(shelved, tries, top),
        Strategy(strategy),
        len(least.rows),
        len(shelved.prints) - (row is not None),
        least.share,
        sum(each.seconds for each in tries),
        THRESHOLD,
        tuple(each.ppi for each in tries if each.ppi),
    )


@dataclass(frozen=True, eq=False)
class _Try:
    """The search at one scale."""

    ppi: float | None
    template: Template
    found: Found
    seconds: float


def _templates(
    probe: Print | Template, make: Callable[[Print], Template]
) -> Iterator[tuple[float | None, Template]]:
    if isinstance(probe, Template):
        yield None, probe
        return
    yield probe.ppi, make(probe)
    for factor in OTHER_SCALES * probe.ppi_source.is_guess:
        if LEAST_PPI <= (ppi := float(round(factor * probe.ppi))) <= GREATEST_PPI:
            with suppress(UnreadableError):  # it would be larger than any page
                yield ppi, make(replace(probe, ppi=ppi))


def _ranked(shelved: Shelved, tries: list[_Try], top: int) -> tuple[Candidate, ...]:
    """A search screens most prints to 0, so those of the best fingers are scored again in full."""
    best = np.full(len(shelved.prints), -1.0)
    for each in tries:
        np.maximum.at(best, each.found.rows, each.found.scores)
    fingers = shelved.fingers[np.argsort(-best, kind="stable")[: np.sum(best >= LEAST_SCORE)]]
    listed = fingers[np.sort(np.unique(fingers, return_index=True)[1])[:top]]
    rows = np.flatnonzero(np.isin(shelved.fingers, listed) & (best >= 0))
    full = np.array([scores(each.template, shelved.shelf, rows) for each in tries])
    best, scales = full.max(axis=0), full.argmax(axis=0)
    by_finger: dict[int, list[Scored]] = {}
    for at in np.argsort(-best, kind="stable"):
        scored = Scored(shelved.prints[rows[at]], float(best[at]), tries[scales[at]].ppi)
        by_finger.setdefault(shelved.fingers[rows[at]], []).append(scored)
    return tuple(Candidate(rank, tuple(own)) for rank, own in enumerate(by_finger.values(), 1))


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
