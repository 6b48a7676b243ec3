"""The share of prints that are right, with its 95% interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Z = 1.959963984540054  # the normal quantile that leaves 2.5% on either side
RESAMPLES = 4000  # the ends then move by under 0.1 standard errors from seed to seed
SEED = 0


@dataclass(frozen=True)
class Share:
    """`right` of `n`, and the interval. Of no prints, `value` is None and the interval 0 to 1."""

    right: int
    n: int
    low: float
    high: float

    @property
    def value(self) -> float | None:
        return self.right / self.n if self.n else None


def wilson(value: float, n: int) -> tuple[float, float]:
    """Wilson's score interval (1927) for a share of `n` independent trials."""
    if not n:
        return 0.0, 1.0
    centre = value + Z**2 / (2 * n)
    half = Z * math.sqrt(value * (1 - value) / n + Z**2 / (4 * n**2))
    low, high = ((centre + sign * half) / (1 + Z**2 / n) for sign in (-1, 1))
    return max(0.0, min(low, value)), min(1.0, max(high, value))


def group(fingers: Sequence[str | None]) -> NDArray[np.intp]:
    """Number the fingers from 0. A print whose finger is not known is a finger of its own."""
    numbers: dict[str | int, int] = {}
    found = (numbers.setdefault(finger or at, len(numbers)) for at, finger in enumerate(fingers))
    return np.fromiter(found, np.intp, len(fingers))


def share(right: NDArray[np.bool_], groups: NDArray[np.intp]) -> Share:
    """Wilson's interval, widened where impressions of one finger stand or fall together."""
    count, n = int(right.sum()), len(right)
    value = count / max(n, 1)
    low, high = wilson(value, n)
    sizes = np.bincount(groups)
    if len(sizes) < n:
        ends = _resampled(np.bincount(groups, right).astype(np.intp), sizes)
        if math.isclose(*ends):  # every finger scored alike, so resampling tells nothing
            ends = wilson(value, len(sizes))
        low, high = min(low, ends[0]), max(high, ends[1])
    return Share(count, n, low, high)


def _resampled(right: NDArray[np.intp], sizes: NDArray[np.intp]) -> tuple[float, float]:
    """The percentile bootstrap over whole fingers."""
    # Fingers with the same score are interchangeable, so only how many of each kind is drawn.
    base = int(sizes.max()) + 1
    kinds, fingers = np.unique(sizes * base + right, return_counts=True)
    drawn = np.random.default_rng(SEED).multinomial(len(sizes), fingers / len(sizes), RESAMPLES)
    low, high = np.quantile((drawn @ (kinds % base)) / (drawn @ (kinds // base)), (0.025, 0.975))
    return float(low), float(high)
