"""How far raters agree, two at a time and all together."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

import numpy as np

from fingerclass_gui.domain.labels import Answer, Level
from fingerclass_gui.evaluation.kappa import cohen_kappa, fleiss_kappa, tally
from fingerclass_gui.evaluation.pairs import place

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Pairing:
    """Two raters gave the same class to `agreed` of the `n` prints that both labelled."""

    first: str
    second: str
    n: int
    agreed: int
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    """`fleiss` is over the `n` prints that two or more raters labelled.

    `assisted` is for the caller to set, if some of the labels were not given blind.
    """

    pairings: tuple[Pairing, ...]
    n: int
    fleiss: float | None
    assisted: bool = False


def agreement(answers: Mapping[str, Mapping[Key, Answer]], level: Level) -> Agreement:
    """From each rater's answers, by print. Here "cannot classify" is a class like any other."""
    size = len(level.classes) + 1
    rows: dict[Key, int] = {}
    given = [
        (rows.setdefault(key, len(rows)), rater, place(answer.class_, level))
        for rater, theirs in enumerate(answers.values())
        for key, answer in theirs.items()
        if answer.level.gives(level)
    ]
    table = np.full((len(rows), len(answers)), -1, np.intp)
    prints, raters, classes = np.array(given, np.intp).reshape(-1, 3).T
    table[prints, raters] = classes
    pairings = []
    for (a, first), (b, second) in combinations(enumerate(answers), 2):
        both = table[(table[:, a] >= 0) & (table[:, b] >= 0)]
        if len(both):
            matrix = tally(both[:, a], both[:, b], size)
            agreed = int(matrix.trace())
            pairings.append(Pairing(first, second, len(both), agreed, cohen_kappa(matrix)))
    votes = (table[:, :, None] == np.arange(size)).sum(axis=1)
    return Agreement(tuple(pairings), int((votes.sum(axis=1) > 1).sum()), fleiss_kappa(votes))
