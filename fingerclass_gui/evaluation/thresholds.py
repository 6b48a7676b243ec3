"""Accuracy against each Δx threshold of the published rules: the experiment the paper proposes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.cases import VerdictSummary
from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.labels import Answer, AnyClass, Level
from fingerclass_gui.domain.settings import Thresholds
from fingerclass_gui.evaluation.classification import (
    AnswerPair,
    class_index,
    countable_pairs,
    matches_reference,
)

STEP_MM = 0.0508  # one pixel at 500 ppi
STEPS = 120  # to four times the published upper threshold


@dataclass(frozen=True, eq=False)
class ThresholdSweep:
    """Accuracy over all `n` prints as the "upper" or "lower" threshold moves and the other stays.

    Δx decides `decided` of the prints. `now_mm`, the threshold in force, is one of `mm`.
    """

    threshold: str
    n: int
    decided: int
    now_mm: float
    mm: NDArray[np.float64]
    accuracy: NDArray[np.float64]
    accuracy_with_reference: NDArray[np.float64]

    @property
    def now(self) -> int:
        """The place of the threshold in force."""
        return int(np.searchsorted(self.mm, self.now_mm))

    @property
    def best(self) -> int:
        """The place of the highest strict accuracy: of equals, the nearest to `now_mm`."""
        highest = np.flatnonzero(self.accuracy == self.accuracy.max())
        return int(highest[np.abs(self.mm[highest] - self.now_mm).argmin()])


def threshold_sweeps(
    pairs: Iterable[AnswerPair], briefs: Mapping[Any, VerdictSummary], level: Level, now: Thresholds
) -> tuple[ThresholdSweep, ...]:
    """The upper and the lower sweep, or none if Δx decides no print.

    `pairs` hold the published verdicts, and `briefs` are the same verdicts by the pairs' keys.
    """
    counted, _ = countable_pairs(pairs, level)
    settled, dx, outcomes = [(False, False)], [], []
    for pair in counted:
        brief = briefs[pair.key]
        if brief.dx_mm is None:
            settled.append(_right(brief.secondary, pair.truth, level))
        else:
            dx.append(brief.dx_mm)
            classes = Secondary.A_3, Secondary.A_2, brief.if_loop
            outcomes.append([_right(class_, pair.truth, level) for class_ in classes])
    if not dx:
        return ()
    order = np.argsort(dx)
    widths = np.array(dx)[order]
    # How many of the k narrowest prints would be right as A-3, as A-2 and as loops.
    running = np.concatenate([np.zeros((1, 3, 2)), np.array(outcomes)[order].cumsum(axis=0)])
    under, aside, loop = running.transpose(1, 0, 2)

    def sweep(
        name: str, now_mm: float, mm: NDArray[np.float64], lower: Any, upper: Any
    ) -> ThresholdSweep:
        arches = np.searchsorted(widths, upper, "right")
        narrow = np.minimum(np.searchsorted(widths, lower, "left"), arches)
        right = under[narrow] + aside[arches] - aside[narrow] + loop[-1] - loop[arches]
        strict, with_reference = ((right + np.sum(settled, axis=0)) / len(counted)).T
        return ThresholdSweep(name, len(counted), len(dx), now_mm, mm, strict, with_reference)

    grid = np.round(np.arange(STEPS + 1) * STEP_MM, 4)
    uppers = np.union1d(grid, now.dx_upper_mm)
    lowers = np.union1d(grid[grid <= now.dx_upper_mm], now.dx_lower_mm)
    return (
        sweep("upper", now.dx_upper_mm, uppers, now.dx_lower_mm, uppers),
        sweep("lower", now.dx_lower_mm, lowers, lowers, now.dx_upper_mm),
    )


def _right(class_: AnyClass | None, truth: Answer, level: Level) -> tuple[bool, bool]:
    strict = class_index(class_, level) == class_index(truth.class_, level)
    return strict, strict or matches_reference(class_, truth.reference, level)
