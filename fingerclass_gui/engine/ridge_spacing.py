"""The distance from ridge to ridge, read from the spectra of an image's busiest tiles."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.engine.grid import Real

# Each is a tile's side in samples, and the pixels to a sample. Together they span 2 to 64 px.
VIEWS = ((32, 1), (64, 1), (64, 2), (64, 4))
GLANCE_VIEW = (48, 1)  # five ridges at 500 ppi
TILES = 40  # enough to cover a finger: ridges are wider at its base than at its tip
GLANCE_TILES = 5
CANDIDATES = 600  # tiles ranked, at most: about ten on each finger of a card
LAG = 3  # samples between two greys that are compared: a third of a ridge
LEAST_CYCLES = 3.5  # to a tile: fewer cannot be told from an edge or a blot
LEAST_PEAK = 0.25  # of a tile's power, within a step of one frequency: noise and text have less
LEAST_RIDGED = 0.25  # of the tiles
LEAST_KEPT = 0.75  # of a tile's contrast: ridges that shrinking dims more come back as a moiré
OCTAVE = (1.7, 2.3)  # twice a period, within the error of both
OVERTONE = 0.4  # of its support: a wave that is really there has at least this

# Places spread over a unit square, on no lattice that ridges could fall in step with.
_PROBES = np.outer([0.7548777, 0.5698403], np.arange(48)) % 1


class Spacing(NamedTuple):
    """A `period` in pixels, and the share of the tiles' power that bears it out."""

    period: float
    support: float


def ridge_spacing(pixels: Pixels) -> Spacing | None:
    """The usual distance from ridge to ridge in pixels, or None if the image shows none."""
    found = [spacing for view in VIEWS if (spacing := _spacing(pixels, *view, TILES))]
    best = max(found, key=lambda spacing: spacing.support, default=None)
    if best is None:
        return None
    # Thin furrows between flat ridges have a strong overtone, at half the period.
    doubles = (s for s in found if OCTAVE[0] < s.period / best.period < OCTAVE[1])
    return next((s for s in doubles if s.support > OVERTONE * best.support), best)


def glance(pixels: Pixels) -> float | None:
    """A rough period from a few tiles, in a fraction of the time. None if it is over 13 px."""
    spacing = _spacing(pixels, *GLANCE_VIEW, GLANCE_TILES)
    return spacing.period if spacing else None


def _spacing(pixels: Pixels, side: int, step: int, count: int) -> Spacing | None:
    if side * step > min(pixels.shape):
        return None
    tiles = _busiest(pixels, side, step, count)
    taper, cycles = _tables(side)
    tiles -= tiles.mean(axis=(1, 2), keepdims=True)
    spectra = np.stack([cv2.dft(tile, flags=cv2.DFT_COMPLEX_OUTPUT) for tile in tiles * taper])
    # Shading has more power the broader it is; weighting by frequency levels that.
    power = (spectra[..., 0] ** 2 + spectra[..., 1] ** 2) * cycles
    row, column = np.divmod(power.reshape(len(tiles), -1).argmax(axis=1), side)
    near = np.arange(-1, 2)
    rows, columns = (row[:, None] + near) % side, (column[:, None] + near) % side
    peaks = power[np.arange(len(tiles))[:, None, None], rows[:, :, None], columns[:, None]]
    peak = peaks.sum(axis=(1, 2)) + 1e-6
    at = (peaks * cycles[rows[:, :, None], columns[:, None]]).sum(axis=(1, 2)) / peak
    share = 2 * peak / (power.sum(axis=(1, 2)) + 1)  # each peak has its mirror image
    ridged = (share > LEAST_PEAK) & (at >= LEAST_CYCLES)
    if ridged.sum() <= LEAST_RIDGED * len(tiles):
        return None
    periods = np.sort(side * step / at[ridged])
    return Spacing(float(periods[len(periods) // 2]), float(share[ridged].sum()) / len(tiles))


def _busiest(pixels: Pixels, side: int, step: int, count: int) -> Real:
    size = side * step
    candidates = CANDIDATES * count / TILES
    stride = max(size // 3, round((pixels.size / candidates) ** 0.5))
    tiles = np.lib.stride_tricks.sliding_window_view(pixels, (size, size))[::stride, ::stride]
    # Ridges change the grey all over a tile, and a stroke or a rule in a few places only.
    lag = LAG * step
    rows, columns = (_PROBES * (size - lag)).astype(int)
    here = tiles[:, :, rows, columns].astype(np.float32)
    busy = np.sqrt(np.abs(here - tiles[:, :, rows + lag, columns])).sum(axis=2)
    busy += np.sqrt(np.abs(here - tiles[:, :, rows, columns + lag])).sum(axis=2)
    ranked = np.argsort(-busy, axis=None, kind="stable")[: min(count, busy.size // 2 + 1)]
    chosen = tiles[np.unravel_index(ranked, busy.shape)].reshape(-1, size)
    shrunk = cv2.resize(chosen, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    samples = shrunk.astype(np.float32).reshape(-1, side, side)
    if step > 1:
        before = chosen.reshape(len(samples), -1)[:, ::7].std(axis=1)
        samples[samples.std(axis=(1, 2)) < LEAST_KEPT * before] = 0
    return samples


@cache
def _tables(side: int) -> tuple[Real, NDArray[np.float32]]:
    """A taper for a tile, and the cycles to a tile at each place in its spectrum."""
    taper, cycles = np.hanning(side), np.fft.fftfreq(side) * side
    return (
        np.outer(taper, taper).astype(np.float32),
        np.hypot(cycles, cycles[:, None]).astype(np.float32),
    )
