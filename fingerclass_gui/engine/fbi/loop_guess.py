"""A first guess at a loop's core and delta, from symmetry filters (Nilsson and Bigun, 2003).

They ask how the ridges turn over a wide area, so a smudge on the point itself does not hide it.
"""

import cmath
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from fingerclass_gui.engine.fbi.loop_model import bearings
from fingerclass_gui.engine.grid import Flow, Real, blur

SIGMA = 3.0  # samples: the ridges that count most lie this far from the point
EVEN_SIGMA = 3.0  # samples: what is left of the flow, less the right points, is even over this
SLANT = 0.4  # radians from straight down: how a usual loop opens
ASIDE = 0.7  # radians from straight down, the other way: where its delta lies
LONGEST = 32.0  # samples from core to delta: 13 mm
DROP = 4.0  # samples: a core lies this far down its axis from where the turning is centred
LEAST_TURNING = 0.2  # of what clear ridges round a point give
TRIES = 2  # places for each point

_AROUND = np.ones((5, 5), np.uint8)


class Known(NamedTuple):
    """Where a point is marked, if it is, and whether there is no need to look elsewhere."""

    places: tuple[complex, ...]
    sure: bool


@dataclass(frozen=True)
class Prior:
    """What the class says. `down` is the heading that is displayed as straight down."""

    down: complex
    leftwards: bool

    @property
    def opening(self) -> complex:
        return self.down * cmath.rect(1, SLANT if self.leftwards else -SLANT)

    @property
    def to_delta(self) -> complex:
        return self.down * cmath.rect(1, -ASIDE if self.leftwards else ASIDE)


def guess(
    flow: Flow, places: Flow, prior: Prior, core: Known, delta: Known
) -> tuple[complex, complex] | None:
    """The core and the delta that leave the flow most even, if the ridges suggest any."""
    # Less its core and delta, a loop's flow is level.
    level = flow * -(prior.down.conjugate() ** 2)
    cores = list(core.places)
    if not core.sure:
        if delta.sure:
            offsets = delta.places[0] - places
            turning = _turning(level * -bearings(offsets), 1) * _ahead(offsets, prior)
        else:
            turning = _turning(flow * prior.opening.conjugate(), 1)
        cores += [peak + DROP * prior.opening for peak in _peaks(turning, places)]
    pairs = []
    for one in cores:
        deltas = list(delta.places)
        if not delta.sure:
            offsets = places - one
            turning = _turning(level * bearings(offsets).conj(), -1) * _ahead(offsets, prior)
            deltas += _peaks(turning, places)
        pairs += [(one, other) for other in deltas]

    def evenness(pair: tuple[complex, complex]) -> float:
        rest = flow * bearings((places - pair[0]).conj() * (places - pair[1]))
        return float(np.abs(blur(rest, EVEN_SIGMA, cv2.BORDER_CONSTANT)).sum())

    return max(pairs, key=evenness) if len(pairs) > 1 else next(iter(pairs), None)


def _turning(flow: Flow, sign: int) -> Real:
    """From 0 to 1, how the flow turns as round a core (1) or a delta (-1), and less if askew."""
    smooth = blur(flow, SIGMA, cv2.BORDER_CONSTANT)
    slope = np.zeros_like(smooth)
    slope[:, 1:-1] = smooth[:, 2:] - smooth[:, :-2]
    slope[1:-1] -= sign * 1j * (smooth[2:] - smooth[:-2])
    return np.asarray((np.abs(slope) + slope.real) * (SIGMA / (2 * np.sqrt(2 * np.pi))), np.float32)


def _ahead(offsets: Flow, prior: Prior) -> Real:
    """1 where a delta can lie at such an offset from its core."""
    ahead = (offsets * prior.to_delta.conjugate()).real > 0
    return np.asarray(ahead & (np.abs(offsets) < LONGEST), np.float32)


def _peaks(turning: Real, places: Flow) -> list[complex]:
    tops = (turning == cv2.dilate(turning, _AROUND)) & (turning > LEAST_TURNING)
    return [complex(place) for place in places[tops][np.argsort(-turning[tops])[:TRIES]]]
