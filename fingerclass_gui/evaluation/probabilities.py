"""ROC curves and the mean squared error, for predictions that come with probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.labels import Class, Level
from fingerclass_gui.evaluation.pairs import Pair, place


@dataclass(frozen=True, eq=False)
class Roc:
    """One class against the rest: the two rates at each corner of the curve, and its area."""

    class_: Class
    false_rate: NDArray[np.float64]
    true_rate: NDArray[np.float64]
    auc: float


@dataclass(frozen=True)
class Probabilities:
    """Over the `n` prints that have them. They are given by pattern, so `level` is no finer.

    A class has a curve only if some of those prints are of it and some are not.
    """

    level: Level
    n: int
    curves: tuple[Roc, ...]
    mean_squared_error: float


def probabilities(pairs: Sequence[Pair], level: Level) -> Probabilities | None:
    """From pairs that count at `level`. None if no prediction has probabilities."""
    level = level if Level.PATTERN.gives(level) else Level.PATTERN
    given = [(p.truth, shares) for p in pairs if (shares := p.predicted.probabilities)]
    if not given:
        return None
    patterns, classes = tuple(Pattern), level.classes
    by_pattern = np.array([[shares.get(p, 0.0) for p in patterns] for _, shares in given], float)
    summed = np.zeros((len(given), len(classes)))
    for column, pattern in enumerate(patterns):
        summed[:, place(pattern, level)] += by_pattern[:, column]
    true = np.eye(len(classes), dtype=bool)[[place(truth.class_, level) for truth, _ in given]]
    curves = tuple(
        roc(class_, true[:, at], summed[:, at])
        for at, class_ in enumerate(classes)
        if 0 < true[:, at].sum() < len(given)
    )
    return Probabilities(level, len(given), curves, float(((summed - true) ** 2).mean()))


def roc(class_: Class, true: NDArray[np.bool_], score: NDArray[np.float64]) -> Roc:
    """Prints with equal scores are passed together, which makes a slanting step."""
    order = np.argsort(-score)
    last_of_a_score = np.append(np.diff(score[order]) != 0, True)
    hits = np.append(0, np.cumsum(true[order])[last_of_a_score])
    misses = np.append(0, np.cumsum(~true[order])[last_of_a_score])
    across, up = np.diff(misses), np.diff(hits)
    corners = np.concatenate([[True], across[:-1] * up[1:] != up[:-1] * across[1:], [True]])
    x, y = misses[corners] / misses[-1], hits[corners] / hits[-1]
    return Roc(class_, x, y, float(np.trapezoid(y, x)))
