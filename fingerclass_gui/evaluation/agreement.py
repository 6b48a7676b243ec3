"""How far raters agree, two at a time and all together."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fingerclass_gui.domain.categorical import Categorical
from fingerclass_gui.domain.labels import DETAIL_LEVELS, Answer, Level
from fingerclass_gui.evaluation.classification import (
    MARGINS,
    NO_COUNT,
    answer_index,
    cohen_kappa,
    confusion_matrix,
    fleiss_kappa,
    ridge_count_of,
    within_margin,
)


@dataclass(frozen=True)
class PairwiseAgreement:
    """Two raters gave the same class to `agreed` of the `n` prints that both labelled.

    For ridge counts, `within` has how many are at most 1 apart, and at most 2.
    """

    first: str
    second: str
    n: int
    agreed: int
    kappa: float | None
    within: tuple[int, ...] = ()


@dataclass(frozen=True)
class Agreement:
    """`fleiss` is over the `n` prints that two or more raters labelled.

    `assisted` is for the caller to set, if some of the labels were not given blind.
    """

    pairings: tuple[PairwiseAgreement, ...]
    n: int
    fleiss: float | None
    assisted: bool = False


def agreement(answers: Mapping[str, Categorical[Answer | None]], level: Level) -> Agreement:
    """From each rater's column of answers. Here "cannot classify" is a class like any other.

    So is having no detail, but a print counts only for raters of whom one or more gave it one.
    """
    counting = level is Level.RIDGE_COUNT

    def code(answer: Answer | None) -> int:
        if answer is None or not answer.gives(level):
            return -1
        # No count is 0, and the counts follow it.
        return ridge_count_of(answer) - NO_COUNT if counting else answer_index(answer, level)

    table = np.column_stack([column.array(code, np.intp) for column in answers.values()])
    none = 0 if counting else len(level.classes)
    size = max(none, int(table.max(initial=0))) + 1
    telling = (table >= 0) & ((table != none) | (level not in DETAIL_LEVELS))
    pairings = []
    for (a, first), (b, second) in combinations(enumerate(answers), 2):
        both = (table[:, a] >= 0) & (table[:, b] >= 0) & (telling[:, a] | telling[:, b])
        if n := int(both.sum()):
            one, other = table[both, a], table[both, b]
            matrix = confusion_matrix(one, other, size)
            margins = MARGINS[1:] if counting else ()
            within = tuple(
                int(within_margin(one + NO_COUNT, other + NO_COUNT, by).sum()) for by in margins
            )
            kappa = cohen_kappa(matrix)
            pairings.append(PairwiseAgreement(first, second, n, int(matrix.trace()), kappa, within))
    votes = (table[telling.any(axis=1), :, None] == np.arange(size)).sum(axis=1)
    return Agreement(tuple(pairings), int((votes.sum(axis=1) > 1).sum()), fleiss_kappa(votes))
