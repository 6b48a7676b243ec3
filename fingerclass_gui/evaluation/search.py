"""The error rates and ranks of many searches. A comparison that is skipped is a non-match."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.search import Strategy
from fingerclass_gui.evaluation.classification import Proportion, proportion

MAX_RANK = 20  # the CMC curve's end: as many candidates as an examiner looks through
# Scores are counted by the leading bits of their floats, which order them to one part in 1,024
# whatever their range.
_DROPPED_BITS = 13
_BINS = 1 << (31 - _DROPPED_BITS)

_Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class DetCurve:
    """A detection error trade-off curve: FMR and FNMR at each of the rising `thresholds`."""

    thresholds: _Floats
    fmr: _Floats
    fnmr: _Floats

    @property
    def eer(self) -> float | None:
        """The equal error rate. None if more mates are skipped than impostors are compared."""
        gaps = self.fmr - self.fnmr
        if not len(gaps) or gaps[0] < 0:
            return None
        return float(np.interp(0, -gaps, self.fnmr))


@dataclass(frozen=True, eq=False)
class StrategyResult:
    """One strategy's figures. Rates are from 0 to 1, and None where nothing was there to count.

    `tmr` counts genuine comparisons, and `rank_1` the probes that have a mate. `cmc[k]` is the
    share of those whose finger is among the first k + 1. `seconds` and `searched`, the share of
    the gallery, are means over all probes.
    """

    strategy: Strategy
    tmr: Proportion
    false_matches: int
    impostors: int
    skipped_mates: int
    rank_1: Proportion
    seconds: float
    searched: float
    det: DetCurve
    cmc: _Floats

    @property
    def fnmr(self) -> float | None:
        return None if self.tmr.value is None else 1 - self.tmr.value

    @property
    def fmr(self) -> float | None:
        return self.false_matches / self.impostors if self.impostors else None

    @property
    def tnmr(self) -> float | None:
        return None if self.fmr is None else 1 - self.fmr

    @property
    def eer(self) -> float | None:
        return self.det.eer


class SearchTally:
    """The running totals of one strategy's searches. Impostors are kept only as a histogram.

    `fingers` numbers the finger of each row of the gallery.
    """

    def __init__(self, strategy: Strategy, fingers: NDArray[np.intp], threshold: float) -> None:
        self._strategy, self._fingers, self._threshold = strategy, fingers, threshold
        self._genuine_bins, self._impostor_bins = np.zeros((2, _BINS), np.int64)
        self._matched: list[tuple[int, bool]] = []  # each genuine pair's finger, and if it matched
        self._ranks: list[tuple[int, int]] = []  # the finger and rank of each probe with a mate
        self._probes = self._impostors = self._false_matches = 0
        self._seconds = self._searched = 0.0

    def add(
        self,
        rows: NDArray[np.intp],
        scores: NDArray[np.float32],
        mates: NDArray[np.bool_],
        impostors: NDArray[np.bool_],
        seconds: float,
        searched: float,
    ) -> None:
        """Count one search, which gave `scores` to the gallery's `rows`.

        `mates` and `impostors` are masks over the whole gallery, and `searched` is a share of it.
        """
        genuine, false = scores[mates[rows]], scores[impostors[rows]]
        np.add.at(self._genuine_bins, _score_bins(genuine), 1)
        np.add.at(self._impostor_bins, _score_bins(false), 1)
        self._impostors += int(impostors.sum())
        self._false_matches += int((false >= self._threshold).sum())
        self._probes += 1
        self._seconds += seconds
        self._searched += searched
        if mates.any():
            finger, right = int(self._fingers[mates.argmax()]), (genuine >= self._threshold).sum()
            self._matched += [(finger, at < right) for at in range(mates.sum())]
            rank = MAX_RANK + 1
            if (best := genuine.max(initial=0)) > 0:  # a tie goes against the mate
                ahead = self._fingers[rows[impostors[rows] & (scores >= best)]]
                rank = len(np.unique(ahead)) + 1
            self._ranks.append((finger, rank))

    def outcome(self) -> StrategyResult:
        """The figures of the searches so far."""
        fingers, matched = np.array(self._matched, np.intp).reshape(-1, 2).T
        probes, ranks = np.array(self._ranks, np.intp).reshape(-1, 2).T
        places = np.arange(1, min(MAX_RANK, len(np.unique(self._fingers))) + 1)
        return StrategyResult(
            self._strategy,
            _by_finger(matched == 1, fingers),
            self._false_matches,
            self._impostors,
            len(matched) - int(self._genuine_bins.sum()),
            _by_finger(ranks == 1, probes),
            self._seconds / max(self._probes, 1),
            self._searched / max(self._probes, 1),
            self._det(),
            np.searchsorted(np.sort(ranks), places, "right") / max(len(ranks), 1),
        )

    def _det(self) -> DetCurve:
        if not self._matched or not self._impostors:
            return DetCurve(*np.empty((3, 0)))
        # FNMR changes only at a genuine score, so the curve's corners lie on either side of those.
        genuine = np.flatnonzero(self._genuine_bins)
        top = np.flatnonzero(self._impostor_bins)[-1:]
        corners = np.unique(np.concatenate([[0], genuine, genuine + 1, top + 1]))
        true, false = (
            np.cumsum(counts[::-1])[::-1][corners]
            for counts in (self._genuine_bins, self._impostor_bins)
        )
        thresholds = (corners.astype(np.uint32) << _DROPPED_BITS).view(np.float32)
        return DetCurve(
            thresholds.astype(float), false / self._impostors, 1 - true / len(self._matched)
        )


def _score_bins(scores: NDArray[np.float32]) -> NDArray[np.int32]:
    return np.abs(scores, dtype=np.float32).view(np.int32) >> _DROPPED_BITS


def _by_finger(right: NDArray[np.bool_], fingers: NDArray[np.intp]) -> Proportion:
    return proportion(right, np.unique(fingers, return_inverse=True)[1])
