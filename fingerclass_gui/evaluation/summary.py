"""Every figure of one comparison."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.labels import COMPARED, DETAILS, Class, Level
from fingerclass_gui.evaluation.counts import Counts, counts
from fingerclass_gui.evaluation.intervals import Share, group, share
from fingerclass_gui.evaluation.kappa import cohen_kappa, tally
from fingerclass_gui.evaluation.pairs import Pair, count_of, meets, place_of, sift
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
    For a detail the last column is for none given. Ridge counts are in bands in `matrix` alone:
    their accuracy and kappa are exact, and `counts` stands in place of `scores`.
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
    counts: Counts | None = None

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
            if row in (None, place_of(pair.truth, self.level))
            and column in (None, place_of(pair.predicted, self.level))
        ]


def evaluate(pairs: Iterable[Pair], level: Level) -> Evaluation:
    """Hold predictions against the truth. A prediction with no class, or no detail, is wrong."""
    if (level := Level(level)) not in COMPARED:
        raise ValueError("Compare one detail at a time: subclass, ridge_count or tracing.")
    counted, left_out = sift(pairs, level)
    rows, columns = _places(counted, level)
    square = tally(rows, columns, len(level.classes) + 1)
    groups = group([pair.finger for pair in counted])
    fingers = int(groups.max(initial=-1)) + 1
    exact = _counts(counted, groups, rows) if level is Level.RIDGE_COUNT else None
    strict = lenient = exact.overall.within[0] if exact else share(rows == columns, groups)
    if of_classes := level not in DETAILS:
        referenced = [meets(p.predicted.class_, p.truth.reference, level) for p in counted]
        lenient = share(np.logical_or(rows == columns, referenced), groups)
    return Evaluation(
        level=level,
        matrix=square[:-1],
        accuracy=strict,
        accuracy_with_reference=lenient,
        fingers=fingers if fingers < len(counted) else None,
        kappa=cohen_kappa(exact.matrix if exact else square),
        scores=() if exact else scores(square, level.classes),
        gap=_gap(counted) if of_classes else None,
        probabilities=probabilities(counted, level) if of_classes else None,
        left_out=left_out,
        pairs=counted,
        counts=exact,
    )


def _counts(pairs: list[Pair], groups: NDArray[np.intp], rows: NDArray[np.intp]) -> Counts:
    true = np.array([count_of(pair.truth) for pair in pairs], np.intp)
    predicted = np.array([count_of(pair.predicted) for pair in pairs], np.intp)
    bands = [rows == row for row in range(len(Level.RIDGE_COUNT.classes))]
    return counts(true, predicted, groups, bands)


def _places(pairs: list[Pair], level: Level) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    return (
        np.array([place_of(pair.truth, level) for pair in pairs], np.intp),
        np.array([place_of(pair.predicted, level) for pair in pairs], np.intp),
    )


def _gap(pairs: list[Pair]) -> Gap | None:
    fine, _ = sift(pairs, Level.SECONDARY)
    if not any(pair.predicted.class_ for pair in fine):
        return None
    levels = Level.PRIMARY, Level.SECONDARY
    return Gap(len(fine), *(float(np.equal(*_places(fine, level)).mean()) for level in levels))
