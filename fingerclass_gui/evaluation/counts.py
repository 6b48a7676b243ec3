"""How near predicted ridge counts come to the true ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.evaluation.intervals import Share, share
from fingerclass_gui.evaluation.kappa import tally

NONE = -1  # in place of a count that was not given
MARGINS = (0, 1, 2)  # ridges; examiners who search a file allow 2 either way


@dataclass(frozen=True)
class Nearness:
    """`within` has a share of all the prints for each of `MARGINS`. No count is within none.

    The means are of the predicted less the true count, over the `both` prints that have the two.
    """

    within: tuple[Share, ...]
    both: int
    mean_difference: float | None
    mean_absolute_difference: float | None


@dataclass(frozen=True, eq=False)
class Counts:
    """`matrix` is square, over each of `values` and then no count. `bands` go by the true count."""

    values: tuple[int, ...]
    matrix: NDArray[np.intp]
    overall: Nearness
    bands: tuple[Nearness, ...]


def counts(
    true: NDArray[np.intp],
    predicted: NDArray[np.intp],
    groups: NDArray[np.intp],
    bands: Sequence[NDArray[np.bool_]],
) -> Counts:
    """`groups` number the fingers, and each of `bands` picks the prints of one band."""
    values = np.union1d(true, predicted[predicted != NONE])
    columns = np.where(predicted == NONE, len(values), np.searchsorted(values, predicted))
    return Counts(
        tuple(values.tolist()),
        tally(np.searchsorted(values, true), columns, len(values) + 1),
        _nearness(true, predicted, groups),
        tuple(_nearness(true[band], predicted[band], groups[band]) for band in bands),
    )


def near(one: NDArray[np.intp], other: NDArray[np.intp], margin: int) -> NDArray[np.bool_]:
    """Where there are two counts, at most `margin` apart."""
    return np.asarray((one != NONE) & (other != NONE) & (np.abs(one - other) <= margin))


def _nearness(
    true: NDArray[np.intp], predicted: NDArray[np.intp], groups: NDArray[np.intp]
) -> Nearness:
    groups = np.unique(groups, return_inverse=True)[1]
    within = tuple(share(near(true, predicted, margin), groups) for margin in MARGINS)
    apart = (predicted - true)[predicted != NONE]
    if not len(apart):
        return Nearness(within, 0, None, None)
    return Nearness(within, len(apart), float(apart.mean()), float(np.abs(apart).mean()))
