"""Estimating a print's scale from its ridge spacing, where its file gives no credible one."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from fingerclass_gui.domain.prints import Pixels, Print
from fingerclass_gui.domain.scale import MIN_PPI, MM_PER_INCH, STANDARD_PPI, PpiSource
from fingerclass_gui.engine.ridges.grid import Real

COARSE_PPI = 300  # the most that a book plate is estimated at
ADULT_PERIOD_MM = 0.48  # an adult's; fingers differ by a quarter either way
USUAL_MM = (0.35, 0.60)  # a rough estimate in this range needs no full one
# A scale is kept while it makes the ridges this far apart. 500 ppi is by far the likeliest, so it
# is kept for the finest ridges of all; cameras and editors write 180, 240 or 300 on any picture.
SCANNER_MM = (0.28, 0.68)
UNTAGGED_MM = (0.285, 0.66)
EDITOR_MM = (0.30, 0.62)
MIN_SCANNER_PPI = 480
MIN_RIDGES = 14  # across the frame: fewer are the strokes of a drawing, or a sliver
MIN_SUPPORT = 0.15  # 99% of real prints have more; with less, grain can pass for fine ridges
SMALL_FRAME_MM = 16.0  # few sensors are shorter, so such a frame is itself a sign of a false scale
SMALL_FRAME_FINEST_MM = 0.34
# An estimate in one of these ranges is more likely the usual scale than right.
USUAL_SCALES = ((250, 370, 300.0), (370, 680, STANDARD_PPI), (680, 1400, 1000.0))

# Each is a tile's side in samples, and the pixels to a sample. Together they span 2 to 64 px.
TILINGS = ((32, 1), (64, 1), (64, 2), (64, 4))
ROUGH_TILING = (48, 1)  # for a quick estimate, of periods up to 13 px: five ridges at 500 ppi
TILES = 40  # enough to cover a finger: ridges are wider at its base than at its tip
ROUGH_TILES = 5
CANDIDATES = 600  # tiles ranked, at most: about ten on each finger of a card
LAG = 3  # samples between two greys that are compared: a third of a ridge
MIN_CYCLES = 3.5  # to a tile: fewer cannot be told from an edge or a blot
MIN_PEAK = 0.25  # of a tile's power, within a step of one frequency: noise and text have less
MIN_RIDGED = 0.25  # of the tiles
MIN_KEPT = 0.75  # of a tile's contrast: ridges that shrinking dims more come back as a moiré
OCTAVE = (1.7, 2.3)  # twice a period, within the error of both
OVERTONE = 0.4  # of its support: a wave that is really there has at least this

# Places spread over a unit square, on no lattice that ridges could fall in step with.
_PROBES = np.outer([0.7548777, 0.5698403], np.arange(48)) % 1


def with_scale(print_: Print) -> Print:
    """The print at the scale that its ridges show, where its own is plainly wrong."""
    if print_.ppi_source is PpiSource.USER:
        return print_
    if print_.ppi_source is PpiSource.FILE and not _is_small(print_):
        rough = _spacing(print_.pixels, *ROUGH_TILING, ROUGH_TILES)
        if rough and USUAL_MM[0] <= rough.period * print_.mm_per_pixel <= USUAL_MM[1]:
            return print_
    if (spacing := ridge_spacing(print_.pixels)) is None:
        return print_
    period, (finest, widest) = spacing.period, _credible_mm(print_)
    may_be_grain = spacing.support < MIN_SUPPORT and not _is_small(print_)
    if (0 if may_be_grain else finest) <= period * print_.mm_per_pixel <= widest:
        return print_
    ppi = _ppi_for(period)
    ppi = next((usual for least, most, usual in USUAL_SCALES if least <= ppi <= most), ppi)
    if min(print_.width, print_.height) < MIN_RIDGES * period:
        return print_
    return print_ if ppi == print_.ppi else replace(print_, ppi=ppi, ppi_source=PpiSource.ESTIMATED)


def with_own_scale(print_: Print) -> Print:
    """One print of a coarse plate, at the scale of its own ridges: each was enlarged to fit."""
    if print_.ppi_source is not PpiSource.ESTIMATED or print_.ppi > COARSE_PPI:
        return print_
    spacing = ridge_spacing(print_.pixels)
    return replace(print_, ppi=_ppi_for(spacing.period)) if spacing else print_


def _ppi_for(period: float) -> float:
    return max(MIN_PPI, round(period * MM_PER_INCH / ADULT_PERIOD_MM, -1))


def _credible_mm(print_: Print) -> tuple[float, float]:
    """The finest and the widest ridges that leave the print's scale standing."""
    if print_.ppi_source is not PpiSource.FILE:
        finest, widest = UNTAGGED_MM
    else:
        finest, widest = EDITOR_MM if print_.ppi < MIN_SCANNER_PPI else SCANNER_MM
    return SMALL_FRAME_FINEST_MM if _is_small(print_) else finest, widest


def _is_small(print_: Print) -> bool:
    return max(print_.width, print_.height) * print_.mm_per_pixel < SMALL_FRAME_MM


class RidgeSpacing(NamedTuple):
    """A ridge `period` in pixels, and the share of the tiles' power that bears it out."""

    period: float
    support: float


def ridge_spacing(pixels: Pixels) -> RidgeSpacing | None:
    """The usual distance from ridge to ridge, from the spectra of the busiest tiles, or None."""
    found = [spacing for view in TILINGS if (spacing := _spacing(pixels, *view, TILES))]
    best = max(found, key=lambda spacing: spacing.support, default=None)
    if best is None:
        return None
    # Thin furrows between flat ridges have a strong overtone, at half the period.
    doubles = (s for s in found if OCTAVE[0] < s.period / best.period < OCTAVE[1])
    return next((s for s in doubles if s.support > OVERTONE * best.support), best)


def _spacing(pixels: Pixels, side: int, step: int, count: int) -> RidgeSpacing | None:
    if side * step > min(pixels.shape):
        return None
    tiles = _busiest_tiles(pixels, side, step, count)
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
    ridged = (share > MIN_PEAK) & (at >= MIN_CYCLES)
    if ridged.sum() <= MIN_RIDGED * len(tiles):
        return None
    periods = np.sort(side * step / at[ridged])
    return RidgeSpacing(float(periods[len(periods) // 2]), float(share[ridged].sum()) / len(tiles))


def _busiest_tiles(pixels: Pixels, side: int, step: int, count: int) -> Real:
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
        samples[samples.std(axis=(1, 2)) < MIN_KEPT * before] = 0
    return samples


@cache
def _tables(side: int) -> tuple[Real, Real]:
    """A taper for a tile, and the cycles to a tile at each place in its spectrum."""
    taper, cycles = np.hanning(side), np.fft.fftfreq(side) * side
    tables = np.array([np.outer(taper, taper), np.hypot(cycles, cycles[:, None])], np.float32)
    return tables[0], tables[1]
