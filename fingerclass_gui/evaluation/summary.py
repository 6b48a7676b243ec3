"""Every figure of one comparison."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.labels import Class, Level
from fingerclass_gui.evaluation.intervals import Share, group, share
from fingerclass_gui.evaluation.kappa import cohen_kappa, tally
from fingerclass_gui.evaluation.pairs import Pair, meets, place, sift
from fingerclass_gui.evaluation.probabilities import Probabilities, probabilities
from fingerclass_gui.evaluation.scores import Score, scores


@dataclass(frozen=True)
class Gap:
    """Strict accuracy at two levels, on the `n` prints that both sides give a secondary class."""

    n: int
    primary: float
    secondary: float

    @property
    def value(self) -> float:
        return self.primary - self.secondary


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`matrix` has a row for each true class, and a last column for unclassifiable.

    `fingers` is how many the intervals are drawn over, or None where no two prints share one.
    `left_out` counts the pairs that are in no figure, by reason.
    """

    level: Level
    matrix: NDArray[np.intp]
    accuracy: Share
    accuracy_with_reference: Share
    fingers: int | None
    kappa: float | None
    scores: tuple[Score, ...]
    gap: Gap | None
    probabilities: Probabilities | None
    left_out: dict[str, int]
    pairs: list[Pair] = field(repr=False)

    @property
    def n(self) -> int:
        return len(self.pairs)

    @property
    def classes(self) -> tuple[Class, ...]:
        return self.level.classes

    def keys_in(self, row: int | None, column: int | None) -> list[Hashable]:
        """The prints in a cell of the matrix. None stands for every row, or every column."""
        return [
            pair.key
            for pair in self.pairs
            if row in (None, place(pair.truth.class_, self.level))
            and column in (None, place(pair.predicted.class_, self.level))
        ]


def evaluate(pairs: Iterable[Pair], level: Level) -> Evaluation:
    """Hold predictions against the truth. A prediction with no class is wrong."""
    level = Level(level)
    counted, left_out = sift(pairs, level)
    rows, columns = _places(counted, level)
    square = tally(rows, columns, len(level.classes) + 1)
    right = rows == columns
    referenced = np.array([meets(p.predicted.class_, p.truth.reference, level) for p in counted])
    groups = group([pair.finger for pair in counted])
    fingers = int(groups.max(initial=-1)) + 1
    return Evaluation(
        level=level,
        matrix=square[:-1],
        accuracy=share(right, groups),
        accuracy_with_reference=share(np.logical_or(right, referenced), groups),
        fingers=fingers if fingers < len(counted) else None,
        kappa=cohen_kappa(square),
        scores=scores(square, level.classes),
        gap=_gap(counted),
        probabilities=probabilities(counted, level),
        left_out=left_out,
        pairs=counted,
    )


def _places(pairs: list[Pair], level: Level) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    return (
        np.array([place(pair.truth.class_, level) for pair in pairs], np.intp),
        np.array([place(pair.predicted.class_, level) for pair in pairs], np.intp),
    )


def _gap(pairs: list[Pair]) -> Gap | None:
    fine, _ = sift(pairs, Level.SECONDARY)
    if not any(pair.predicted.class_ for pair in fine):
        return None
    levels = Level.PRIMARY, Level.SECONDARY
    return Gap(len(fine), *(float(np.equal(*_places(fine, level)).mean()) for level in levels))
