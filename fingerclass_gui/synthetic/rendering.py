"""From a ridge flow to a grey image: the ridges are grown, then inked, pressed and scanned.

Ridges grow from scattered seeds by repeated Gabor filtering (the idea of Cappelli's SFinGe), about
one period a pass. Minutiae are not placed: they form where two patches meet out of step, and where
the flow fans out.

Ink is left wherever the skin's relief, plus the local pressure, is above zero. Relief runs from −1
in a furrow to 1 on a crest, and the weights are in that unit unless they say otherwise. They were
set by eye against inked cards. `noise` runs from 0, clean, to 1, poor.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

SIZE = 512  # px: 26 mm, room for a rolled finger
PPI = 500

Plane = NDArray[np.float32]  # one value a pixel, indexed [y, x]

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

_PAPER, _INK = 238.0, 28.0  # grey levels of a well-exposed scan
_FADE = 24.0  # px: pressure falls away over the last two or three ridges
_PORE_SHARE = 0.016  # of crest pixels: a pore to every millimetre or so of ridge


def grow_ridges(orientation: Plane, rng: np.random.Generator) -> Plane:
    """Ridges that follow `orientation` (degrees): near 1 on a crest and near −1 in a furrow."""
    period = _periods(rng)
    ridges = np.zeros((_DRAFT, _DRAFT), np.float32)
    rows, columns = rng.integers(0, _DRAFT, (2, _SEEDS))
    ridges[rows, columns] = rng.choice([-8.0, 8.0], _SEEDS)  # strong, to outlast the first blur
    ridges = _grow(ridges, orientation, period, _DRAFT_PASSES)
    return blur(_grow(_resize(ridges, SIZE), orientation, period, _FINAL_PASSES), 0.9)


def _periods(rng: np.random.Generator) -> Plane:
    """The period in px: it wanders by 4%, and widens towards the joint as on a real finger."""
    down = np.linspace(0, 1, SIZE, dtype=np.float32)[:, None]
    trend = 0.94 + 0.26 * down**3
    period = _PERIOD * rng.uniform(0.96, 1.04) * trend
    return np.asarray(period * (1 + 0.04 * smooth_noise(rng, 120)), np.float32)


def _grow(ridges: Plane, orientation: Plane, period: Plane, passes: int) -> Plane:
    size = len(ridges)
    doubled = np.radians(2 * orientation)
    angle = np.arctan2(_resize(np.sin(doubled), size), _resize(np.cos(doubled), size)) / 2
    period = _resize(period, size) * (size / SIZE)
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


def ink_ridges(
    ridges: Plane, depth: Plane, noise: float, rng: np.random.Generator
) -> NDArray[np.uint8]:
    """Dark ridges on light paper, where `depth` (px inside the outline) is positive."""
    contact = np.clip(depth / (_FADE * np.exp(0.3 * smooth_noise(rng, 45))), 0, 1)
    weight = smooth_noise(rng, 110) + 0.4 * smooth_noise(rng, 30)
    pressure = 0.12 + (0.06 + 0.18 * noise) * weight - 1.0 * (1 - contact) ** 2
    fine, coarse = smooth_noise(rng, 3), smooth_noise(rng, 7)
    roughness = (0.10 + 0.22 * noise) * fine + (0.10 + 0.16 * noise) * coarse
    ridges = _wobble(ridges, rng)
    relief = ridges - _pores(ridges, rng) - _creases(noise, rng) + roughness
    cover = 0.5 + 0.5 * np.tanh(2.0 * (relief + pressure))
    density = 0.84 + (0.03 + 0.09 * noise) * weight + (0.03 + 0.05 * noise) * smooth_noise(rng, 4)
    smear = (0.03 + 0.14 * noise) * np.clip(1 + 0.7 * weight, 0, 3) * contact
    ink = np.clip(np.clip(density, 0.2, 1) * (cover + smear * (1 - cover)), 0, 1) * contact**0.4
    grain = (1 + 7 * noise) * rng.standard_normal((SIZE, SIZE), dtype=np.float32)  # grey levels
    grey = _PAPER - (_PAPER - _INK) * ink + grain + 3 * noise * smooth_noise(rng, 90)
    scanned = blur(grey.astype(np.float32), 0.55)  # px: the scanner's optics
    return np.clip(np.rint(scanned), 0, 255).astype(np.uint8)


def _wobble(ridges: Plane, rng: np.random.Generator) -> Plane:
    """Shift the skin by under a pixel here and there: real ridges are never ruled."""
    y, x = (axis + 0.5 * smooth_noise(rng, 16) for axis in np.indices((SIZE, SIZE), np.float32))
    moved = cv2.remap(ridges, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(moved, np.float32)


def _pores(ridges: Plane, rng: np.random.Generator) -> Plane:
    """Pits about 0.1 mm wide along the crests."""
    pits = (ridges > 0.8) & (rng.random(ridges.shape) < _PORE_SHARE)
    return np.asarray(np.minimum(5.5 * blur(pits.astype(np.float32), 0.85), 1.3), np.float32)


def _creases(noise: float, rng: np.random.Generator) -> Plane:
    """Fine folds in the skin, mostly across the finger, which print as white lines."""
    lines = np.zeros((SIZE, SIZE), np.float32)
    along = np.linspace(-1, 1, 40)
    for _ in range(round(12 * noise)):
        middle = complex(*rng.uniform(0.15 * SIZE, 0.85 * SIZE, 2))
        reach = rng.uniform(25, 85) * np.exp(1j * rng.normal(0, 0.6))  # px, half the length
        path = middle + reach * (along + 1j * rng.normal(0, 0.08) * along**2)
        points = np.rint(np.stack([path.real, path.imag], axis=1)).astype(np.int32)
        cv2.polylines(lines, [points], False, (rng.uniform(2, 4.5),))
    return np.asarray(blur(lines, 1.1) * np.clip(1 + 0.4 * smooth_noise(rng, 20), 0, 2), np.float32)


def blur(plane: Plane, sigma: float) -> Plane:
    """Smooth with a Gaussian of `sigma` px."""
    return np.asarray(cv2.GaussianBlur(plane, (0, 0), sigma), np.float32)


def _resize(plane: Plane, size: int) -> Plane:
    """Resample to `size` px square."""
    return np.asarray(cv2.resize(plane, (size, size), interpolation=cv2.INTER_CUBIC), np.float32)


def smooth_noise(rng: np.random.Generator, scale: float) -> Plane:
    """Smooth noise of mean 0 and deviation 1, whose blotches are about `scale` px across."""
    # Two blurred cells to a blotch, so that the lattice does not show.
    cells = min(SIZE, round(2 * SIZE / scale))
    coarse = blur(rng.standard_normal((cells, cells), dtype=np.float32), 0.8)
    return _resize((coarse - coarse.mean()) / coarse.std(), SIZE)
