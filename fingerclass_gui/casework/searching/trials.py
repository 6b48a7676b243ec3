"""Searching a shelf with each probe by every strategy, and counting what comes of it."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fingerclass_gui.casework.progress import Progress
from fingerclass_gui.casework.searching.shelving import number_fingers
from fingerclass_gui.domain.gallery import Finger
from fingerclass_gui.domain.search import Strategy
from fingerclass_gui.evaluation.searches import Outcome, Tally
from fingerclass_gui.search.shelf import Shelf
from fingerclass_gui.search.strategies import search
from fingerclass_gui.search.template import Template


class Probe(NamedTuple):
    """`row` is its own place on the shelf, if it has one."""

    finger: Finger
    row: int | None = None


def run_trials(
    shelf: Shelf,
    fingers: Sequence[Finger],
    probes: Sequence[Probe],
    templates: Iterable[Template],
    threshold: float,
    progress: Progress,
) -> tuple[tuple[Outcome, ...], int]:
    """Each strategy's figures, and how many pairs were left out as neither mates nor impostors.

    Such a pair is of one subject, with nothing to say whether it is of one finger.
    """
    tallies = {each: Tally(each, number_fingers(fingers), threshold) for each in Strategy}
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
