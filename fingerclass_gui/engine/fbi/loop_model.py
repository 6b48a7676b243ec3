"""A whole loop's flow as a model: one core, one delta, and a smooth bend of everything else.

It is Sherlock and Monro's zero-pole model (1993) with a polynomial added. Their core is a parabola,
which fits a real loop best 1.5 mm too high, so here it is a hairpin. Places are in samples of the
coarse flow that is given, and angles are those of its doubled vectors, in radians.
"""

import cmath
from typing import NamedTuple

import numpy as np

from fingerclass_gui.engine.grid import Flow, Real

HAIRPIN = 0.95  # how far half circles over parallel legs depart from a parabola
REACH = 13.0  # samples beyond either point: 5 mm, or twice a usual smudge
DEGREE = 3  # of the bend: more could stand in for a point
ROUNDS = 5
SOFT = 1.0  # samples: a point's own ridges turn too sharply to be measured
BEND_DAMPING, MOVE_DAMPING = 0.05, 0.3  # in clear samples: hold what the ridges leave open
NEAR_SIGMA = 4.0  # samples: seven ridges across

_POWERS = np.array([(x, y) for x in range(DEGREE + 1) for y in range(DEGREE + 1 - x)]).T
_SIDES = np.exp(2j * np.pi * np.arange(12) / 12).astype(np.complex64)


class Loop(NamedTuple):
    """`agreement` is, at each of `places`, the flow's length times the cosine of its misfit."""

    core: complex
    delta: complex
    opening: complex
    places: Flow
    agreement: Real

    def support(self, point: complex) -> float:
        """From 0 to 1, how well clear ridges follow the model on a point's worst side."""
        offsets = self.places - point
        votes = self.agreement * _window(offsets)
        sides = np.multiply.outer(_SIDES, offsets).real > 0
        return float((sides @ votes).min()) / (np.pi * NEAR_SIGMA**2)


def bearings(offsets: Flow) -> Flow:
    """Offsets brought to length 1. None stays none."""
    return np.asarray(offsets * (1 / (np.abs(offsets) + 1e-6)))


def fitted(flow: Flow, places: Flow, core: complex, delta: complex) -> Loop:
    """The loop nearest to a first guess that follows the flow best, by Gauss and Newton."""
    radius = abs(core - delta) / 2 + REACH
    within = np.abs(places - core) + np.abs(places - delta) < 2 * radius
    flow, places = flow[within], places[within]
    spread = (places - (core + delta) / 2) / radius
    x, y = (np.vander(part, DEGREE + 1, increasing=True).T for part in (spread.real, spread.imag))
    terms = x[_POWERS[0]] * y[_POWERS[1]]
    damping = np.diag([BEND_DAMPING] * len(terms) + [MOVE_DAMPING] * 4)
    clarity, bend = np.abs(flow), np.zeros(len(terms), np.float32)
    unwound = flow * bearings((places - core).conj() * (places - delta))
    bend[0] = np.angle(unwound.sum())
    opening = complex(bearings((flow * bearings(places - core).conj()) @ _window(places - core)))

    angles, slopes = np.angle(flow), np.vstack([terms, np.zeros((4, len(places)), np.float32)])
    for round_ in range(ROUNDS + 1):
        a, b = places - core, places - delta
        bearing = np.angle(a)
        aside = bearing - cmath.phase(opening)
        errors = angles - (bearing - HAIRPIN * np.sin(aside) - np.angle(b) + bend @ terms)
        errors -= 2 * np.pi * np.rint(errors / (2 * np.pi))
        if round_ == ROUNDS:
            break
        by_a, by_b = (1 / (np.abs(offsets) ** 2 + SOFT**2) for offsets in (a, b))
        # A sample loses its say as it departs from the model, as in a crease.
        likeness = np.cos(errors / 2)
        weights = clarity * (1 - SOFT**2 * by_a) * (1 - SOFT**2 * by_b) * likeness
        if round_ > 1:
            weights *= likeness**2
        # The points stay put for one round, while the bend takes up most of the misfit.
        if round_:
            by_a *= 1 - HAIRPIN * np.cos(aside)
            slopes[-4:] = a.imag * by_a, -a.real * by_a, -b.imag * by_b, b.real * by_b
        weighted = slopes * weights
        step = np.linalg.solve(weighted @ slopes.T + damping, weighted @ errors)
        bend += step[:-4]
        core, delta = core + complex(*step[-4:-2]), delta + complex(*step[-2:])
        at_core = float(bend @ terms[:, np.abs(places - core).argmin()])
        opening = cmath.rect(1, at_core - cmath.phase(core - delta))
    return Loop(core, delta, opening, places, clarity * np.cos(errors))


def _window(offsets: Flow) -> Real:
    return np.asarray(np.exp(np.abs(offsets) ** 2 / (-2 * NEAR_SIGMA**2)))
