"""Agreement beyond chance: 1 is perfect, 0 is what chance gives. None where it is undefined."""

import numpy as np
from numpy.typing import NDArray


def tally(rows: NDArray[np.intp], columns: NDArray[np.intp], size: int) -> NDArray[np.intp]:
    """The square matrix that counts each (row, column)."""
    return np.bincount(rows * size + columns, minlength=size**2).reshape(size, size)


def cohen_kappa(matrix: NDArray[np.intp]) -> float | None:
    """Cohen's kappa (1960) of a square confusion matrix."""
    n, by_chance = int(matrix.sum()), int(matrix.sum(axis=0) @ matrix.sum(axis=1))
    if by_chance == n**2:  # no prints, or both sides only ever gave the same one class
        return None
    return (n * int(matrix.trace()) - by_chance) / (n**2 - by_chance)


def fleiss_kappa(votes: NDArray[np.intp]) -> float | None:
    """Fleiss' kappa (1971). `votes` has a row for each print and a column for each class.

    Prints may have different numbers of raters: each with two or more weighs the same.
    """
    votes = votes[votes.sum(axis=1) > 1]
    if np.count_nonzero(votes.sum(axis=0)) < 2:
        return None
    raters = votes.sum(axis=1)
    observed = ((votes * (votes - 1)).sum(axis=1) / (raters * (raters - 1))).mean()
    by_chance = ((votes / raters[:, None]).mean(axis=0) ** 2).sum()
    return float((observed - by_chance) / (1 - by_chance))
