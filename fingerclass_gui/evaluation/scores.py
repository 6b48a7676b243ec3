"""Precision, recall and F1 for each class of a confusion matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.labels import Class


@dataclass(frozen=True)
class Score:
    """`true` prints are of the class, `predicted` were given it, and `right` are both.

    A figure is None where it would divide by zero.
    """

    class_: Class
    true: int
    predicted: int
    right: int

    @property
    def precision(self) -> float | None:
        return self.right / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.right / self.true if self.true else None

    @property
    def f1(self) -> float | None:
        both = self.true + self.predicted
        return 2 * self.right / both if both else None


def scores(matrix: NDArray[np.intp], classes: Sequence[Class]) -> tuple[Score, ...]:
    """Rows are the truth. Any further column, such as unclassifiable, lowers the recall."""
    return tuple(
        Score(class_, int(matrix[at].sum()), int(matrix[:, at].sum()), int(matrix[at, at]))
        for at, class_ in enumerate(classes)
    )
