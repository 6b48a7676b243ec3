"""The scale of a print whose file gives no credible one, judged from its ridge spacing."""

from dataclasses import replace

import numpy as np

from fingerclass_gui.domain.prints import Pixels, PpiSource, Print
from fingerclass_gui.domain.scale import LEAST_PPI, MM_PER_INCH, STANDARD_PPI

RIDGE_PERIOD_MM = 0.48  # an adult's; fingers differ by a quarter either way
# So an estimate this near to a usual scale is more likely that scale than right.
NEAR_STANDARD = (285, 720)
NEAR_DOUBLE = (720, 1450)
LEAST_SCANNER_PPI = 480  # cameras and editors write 180, 240 or 300 on any picture
WIDEST_RIDGES = 1.45  # times the usual period: such a tag is false if it needs wider ones
TILE_SIZES = (128, 48)  # px: in a small image, ridges turn too much within the first
TILES = 12  # the busiest of the image's
PERIODS = (3.0, 32.0)  # px: 160 to 1700 ppi
LEAST_PEAK = 5.5  # over the tile's size: the share of power in one frequency; noise has far less


def with_scale(print_: Print) -> Print:
    """The print at the scale that its ridges show, where its own is plainly wrong."""
    suspect = print_.ppi_source is PpiSource.FILE and print_.ppi < LEAST_SCANNER_PPI
    if not (suspect or print_.ppi_source is PpiSource.ASSUMED):
        return print_
    if (period := ridge_period(print_.pixels)) is None:
        return print_
    ppi = max(LEAST_PPI, round(period * MM_PER_INCH / RIDGE_PERIOD_MM, -1))
    if suspect and ppi < WIDEST_RIDGES * print_.ppi:
        return print_
    if NEAR_STANDARD[0] <= ppi <= NEAR_STANDARD[1]:
        ppi = STANDARD_PPI
    elif NEAR_DOUBLE[0] <= ppi <= NEAR_DOUBLE[1]:
        ppi = 2 * STANDARD_PPI
    return print_ if ppi == print_.ppi else replace(print_, ppi=ppi, ppi_source=PpiSource.ESTIMATED)


def ridge_period(pixels: Pixels) -> float | None:
    """The usual distance from ridge to ridge in pixels, or None if the image shows none."""
    periods = (_period(pixels, size) for size in TILE_SIZES if size <= min(pixels.shape))
    return next((period for period in periods if period), None)


def _period(pixels: Pixels, size: int) -> float | None:
    stride = max(size // 2, min(pixels.shape) // 12)
    tiles = np.lib.stride_tricks.sliding_window_view(pixels, (size, size))[::stride, ::stride]
    sparse = tiles[:, :, ::8, ::4].astype(np.int16)
    busy = np.abs(np.diff(sparse, axis=3)).mean(axis=(2, 3))
    busiest = np.unravel_index(np.argsort(-busy, axis=None, kind="stable")[:TILES], busy.shape)
    chosen = tiles[busiest].astype(np.float32)
    chosen -= chosen.mean(axis=(1, 2), keepdims=True)
    taper = np.hanning(size).astype(np.float32)
    frequency = np.hypot(np.fft.rfftfreq(size), np.fft.fftfreq(size)[:, None])
    band = (frequency < 1 / PERIODS[0]) & (frequency > 1 / min(PERIODS[1], size / 4))
    # Shading has more power the broader it is; weighting by frequency levels that.
    power = np.abs(np.fft.rfft2(chosen * taper * taper[:, None])[:, band]) ** 2 * frequency[band]
    ridged = power.max(axis=1) > LEAST_PEAK / size * power.sum(axis=1)
    if ridged.sum() < len(chosen) / 2:
        return None
    return float(np.median(1 / frequency[band][power[ridged].argmax(axis=1)]))
