"""Ridges, grown from scattered seeds by repeated Gabor filtering (the idea of Cappelli's SFinGe).

Each pass spreads the ridges by about one period. Minutiae are not placed: they form where two
patches meet out of step, and where the flow fans out.
"""

import cv2
import numpy as np

from fingerclass_gui.training.canvas import PPI, SIZE, Plane, blur, clouds, resize

_PERIOD = 0.46 / 25.4 * PPI  # px: an adult's mean of 0.46 mm from ridge to ridge
_DRAFT = 352  # px: growing at this size is twice as fast, and leaves 6 px to a period
_SEEDS = 200  # per print: by eye, minutiae are then about as dense as on a real finger
_DRAFT_PASSES = 22  # enough to close the widest gap between seeds
_FINAL_PASSES = 3  # enough to remove the traces of enlarging
_GAIN = 2.6  # per pass: above 1, so that faint ridges grow until they saturate

# The Gabor filter, sampled at its crests and troughs: (distance in periods, weight on each side).
_ACROSS = ((0.5, -0.72), (1.0, 0.22))
_ALONG = ((0.3, 0.85), (0.65, 0.5))

_Taps = list[tuple[Plane, Plane, float]]


def grow_ridges(orientation: Plane, rng: np.random.Generator) -> Plane:
    """Ridges that follow `orientation` (degrees): near 1 on a crest and near −1 in a furrow."""
    period = _periods(rng)
    ridges = np.zeros((_DRAFT, _DRAFT), np.float32)
    rows, columns = rng.integers(0, _DRAFT, (2, _SEEDS))
    ridges[rows, columns] = rng.choice([-8.0, 8.0], _SEEDS)  # strong, to outlast the first blur
    ridges = _grow(ridges, orientation, period, _DRAFT_PASSES)
    return blur(_grow(resize(ridges, SIZE), orientation, period, _FINAL_PASSES), 0.9)


def _periods(rng: np.random.Generator) -> Plane:
    """The period in px: it wanders by 4%, and widens towards the joint as on a real finger."""
    down = np.linspace(0, 1, SIZE, dtype=np.float32)[:, None]
    trend = 0.94 + 0.26 * down**3
    return np.asarray(
        _PERIOD * rng.uniform(0.96, 1.04) * trend * (1 + 0.04 * clouds(rng, 120)), np.float32
    )


def _grow(ridges: Plane, orientation: Plane, period: Plane, passes: int) -> Plane:
    size = len(ridges)
    doubled = np.radians(2 * orientation)
    angle = np.arctan2(resize(np.sin(doubled), size), resize(np.cos(doubled), size)) / 2
    period = resize(period, size) * (size / SIZE)
    dx, dy = period * np.cos(angle), -period * np.sin(angle)
    along, across = _taps(dx, dy, _ALONG), _taps(-dy, dx, _ACROSS)
    for _ in range(passes):
        # The blur removes the harmonics that so few taps would let through.
        filtered = _filter(_filter(blur(ridges, 0.9 * size / SIZE), across), along)
        ridges = np.tanh(_GAIN * filtered)
    return ridges


def _taps(dx: Plane, dy: Plane, profile: tuple[tuple[float, float], ...]) -> _Taps:
    """Where each pixel samples its neighbours, given its own step of one period."""
    y, x = np.indices(dx.shape, np.float32)
    return [
        (x + side * distance * dx, y + side * distance * dy, weight)
        for distance, weight in profile
        for side in (-1, 1)
    ]


def _filter(ridges: Plane, taps: _Taps) -> Plane:
    total = ridges.copy()
    for x, y, weight in taps:
        sample = cv2.remap(ridges, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        total += weight * np.asarray(sample, np.float32)
    return total / np.float32(1 + sum(abs(weight) for _, _, weight in taps))
