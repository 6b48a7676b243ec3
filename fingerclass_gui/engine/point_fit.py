"""How well the ridges round a place fit a zero-pole model (Sherlock and Monro, 1993)."""

import cmath
import math
from collections.abc import Iterable, Sequence

import numpy as np

from fingerclass_gui.engine.grid import Flow
from fingerclass_gui.engine.poincare import Singularity

FIT_SIGMA = 5.0  # cells: a window of about four ridges
NEIGHBOURHOOD = 15.0  # cells: points further off than this bend the window's ridges little
ROUND_WHORL = 2.0  # cells: two cores this close are one centre, which opens in no direction


def fit(
    flow: Flow, centre: complex, model: Iterable[Singularity], sigma: float = FIT_SIGMA
) -> complex:
    """The flow's mean in a Gaussian window, once the model's turning is taken out of it.

    Its length is 1 where clear ridges follow the model exactly, and 0 where they ignore it.
    """
    reach = int(2.2 * sigma) + 0.5
    rows, columns = (
        np.arange(max(0, math.ceil(at - reach)), min(size, math.floor(at + reach) + 1))
        for at, size in zip((centre.imag, centre.real), flow.shape, strict=True)
    )
    if not rows.size or not columns.size:
        return 0j
    places = columns + 1j * rows[:, None]
    unwound = np.ones_like(places)
    for sign, place in model:
        unwound *= (places - place).conj() if sign > 0 else places - place
    weights = np.exp(np.abs(places - centre) ** 2 / (-2 * sigma**2)) / (np.abs(unwound) + 1e-9)
    window = flow[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return complex((window * unwound * weights).sum()) / (2 * math.pi * sigma**2)


def near(centre: complex, points: Iterable[Singularity]) -> list[Singularity]:
    """The points that shape the ridges round a place."""
    return [point for point in points if abs(point.place - centre) < NEIGHBOURHOOD]


def describe(
    flow: Flow, point: Singularity, others: Sequence[Singularity]
) -> tuple[float, tuple[float, ...]]:
    """A point's strength from 0 to 1, and its directions in degrees, anticlockwise on screen."""
    others = near(point.place, others)
    phase = fit(flow, point.place, [point, *others])
    strength = min(abs(phase), 1.0)
    for sign, place in others:
        offset = point.place - place
        if point.sign == sign == 1 and abs(offset) < ROUND_WHORL:
            return strength, ()
        phase *= offset if sign > 0 else offset.conjugate()
    if not phase:
        return strength, ()
    # A ridge runs straight out from the point wherever its orientation equals its bearing: once
    # round a core, and three times round a delta.
    arms = 1 if point.sign > 0 else 3
    first = -math.degrees(cmath.phase(phase)) / arms
    return strength, tuple(sorted(round(first + 120 * arm, 1) % 360 for arm in range(arms)))
