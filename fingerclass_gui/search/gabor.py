"""Gabor enhancement (Hong, Wan and Jain, 1998): each cell is filtered along its own ridges."""

from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import CELL, Flow, Mask, Real

Waves = NDArray[np.complex64]

WAYS = 32  # orientations in the bank
PERIODS = np.geomspace(5.5, 14, 7)  # px
ALONG_SIGMA = 4.5  # px
ACROSS_SIGMA = 4.2  # px
# The ridges are band-limited, so every second pixel holds them, at a quarter of the work.
STEP = 2
REACH = 6  # samples on each side of a cell


def way_of(field: Flow) -> NDArray[np.intp]:
    """The bank's nearest orientation, which runs from x towards y."""
    return np.array(np.rint(np.angle(field) * (WAYS / (2 * np.pi))), np.intp) % WAYS


def gabor(ridges: Real, field: Flow, period: Real, mask: Mask) -> Waves:
    """The ridges as a wave at each pixel: its real part is positive on ink, and zero off `mask`.

    Its phase grows across the ridges, a quarter turn clockwise on screen from `way_of` the cell.
    """
    rows, columns = np.nonzero(mask)
    nearest = np.searchsorted(np.sqrt(PERIODS[1:] * PERIODS[:-1]), period[rows, columns])
    kinds = way_of(field[rows, columns]) * len(PERIODS) + nearest
    order = np.argsort(kinds.astype(np.int16), kind="stable")
    rows, columns = rows[order], columns[order]

    samples = cv2.resize(ridges, None, fx=1 / STEP, fy=1 / STEP, interpolation=cv2.INTER_AREA)
    inner = CELL // STEP
    side = inner + 2 * REACH
    windows = sliding_window_view(np.pad(samples, REACH), (side, side))[::inner, ::inner]
    patches = windows[rows, columns].reshape(len(rows), side * side)

    # All the cells that share a filter are one matrix product.
    filtered = np.empty((len(rows), 2 * CELL * CELL), np.float32)
    start = 0
    for kind, end in enumerate(np.bincount(kinds).cumsum().tolist()):
        if end > start:
            np.matmul(patches[start:end], _filter(kind), out=filtered[start:end])
        start = end
    waves = np.zeros((mask.shape[0], CELL, mask.shape[1], CELL), np.complex64)
    waves[rows, :, columns] = filtered.view(np.complex64).reshape(-1, CELL, CELL)
    return waves.reshape(ridges.shape)


@cache
def _filter(kind: int) -> Real:
    """From the samples round a cell to the real and imaginary parts at each of its pixels."""
    way, period = divmod(kind, len(PERIODS))
    samples = (np.arange(-REACH, CELL // STEP + REACH) + 0.5) * STEP - 0.5
    apart = samples[:, None] - np.arange(CELL)
    offset = apart[None, :, None, :] + 1j * apart[:, None, :, None]
    offset = offset.reshape(-1, CELL * CELL) * np.exp(-1j * np.pi * way / WAYS)
    envelope = np.exp(-((offset.real / ALONG_SIGMA) ** 2 + (offset.imag / ACROSS_SIGMA) ** 2) / 2)
    kernel = -2 * envelope * np.exp(-2j * np.pi * offset.imag / PERIODS[period])
    return np.ascontiguousarray(kernel / envelope.sum(axis=0), np.complex64).view(np.float32)
