"""A straight cut through the ridges, sampled at every pixel of the working scale."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.flow_lines import RIDGE_PERIOD_MM
from fingerclass_gui.engine.grid import CELL, CELL_MM, Flow, Real

ALONG_RIDGE = np.linspace(-7, 7, 5, dtype=np.float32)  # px: bridges pores and nicks
PERIOD = CELL * RIDGE_PERIOD_MM / CELL_MM  # px from ridge to ridge
LEAST_CLARITY = 0.25  # of the flow's length
MOST_SAMPLES = 32000  # what cv2.remap can take: a line of 1.6 m


@dataclass(frozen=True)
class Section:
    """`places` are on the grid. `slant` is the way of the ridges there, as seen from the line.

    Its imaginary part is 1 or -1 where they are square to the line, and 0 where they run along it.
    """

    analysis: Analysis
    places: Flow
    heading: complex
    slant: Flow

    @cached_property
    def across(self) -> Real:
        """How far each place is from the first, in px, measured square to the ridges."""
        sines = np.abs(self.slant.imag)
        return np.asarray(np.cumsum(sines) - (sines + sines[0]) / 2)

    @property
    def ink(self) -> Real:
        return ink_at(self.analysis, self.places, self.slant * self.heading)

    @property
    def clear(self) -> NDArray[np.bool_]:
        return clear_at(self.analysis, self.places)


def section(analysis: Analysis, start: complex, end: complex) -> Section:
    """The cut from one place on the grid to another."""
    samples = min(max(round(CELL * abs(end - start)), 1), MOST_SAMPLES)
    places = (start + (end - start) / samples * np.arange(samples + 1)).astype(np.complex64)
    heading = (end - start) / abs(end - start) if end != start else 1
    doubled = _sampled(analysis.field, places[None])[0] * heading.conjugate() ** 2
    return Section(analysis, places, heading, np.exp(0.5j * np.angle(doubled)))


def ink_at(analysis: Analysis, places: Flow, ways: Flow) -> Real:
    """From about -1.5 in a furrow to 1.5 on a ridge, averaged a short way along `ways`."""
    pixels = CELL * places + (CELL - 1) / 2 * (1 + 1j)
    beside = pixels + np.multiply.outer(ALONG_RIDGE, ways)
    ink = _sampled(analysis.enhanced, beside.reshape(-1, places.shape[-1]))
    return np.asarray(ink.reshape(beside.shape).sum(axis=0) / -len(ALONG_RIDGE))


def clear_at(analysis: Analysis, places: Flow) -> NDArray[np.bool_]:
    """Whether ridges can be told apart at each place. They cannot off the print."""
    return np.asarray(np.abs(_sampled(analysis.flow, places[None])[0]) > LEAST_CLARITY)


def _sampled(values: NDArray[Any], places: Flow) -> NDArray[Any]:
    """An array's values at rows of places, and 0 off it."""
    columns, rows = places.real.astype(np.float32), places.imag.astype(np.float32)
    channels = values.view(np.float32).reshape(*values.shape, -1)
    found = cv2.remap(channels, columns, rows, cv2.INTER_LINEAR)
    return found.view(values.dtype).reshape(places.shape)
