"""A flaw in the ridges makes a core and a delta together, so false points are removed in pairs."""

import numpy as np

from fingerclass_gui.engine.grid import Flow, Real, value_at
from fingerclass_gui.engine.poincare import Singularity
from fingerclass_gui.engine.point_fit import FIT_SIGMA, NEIGHBOURHOOD, fit, near

CLOSEST_PAIR = 2.5  # cells: no ridge fits between points closer than this
WIDE_SIGMA = 10.0  # cells: a true loop bends the ridges this far out, and a smudge does not
WHORL_CENTRE = 10.0  # cells: the small second loop of a whorl lies this near to its first core
MARGIN = 20.0  # cells from the edge: where ink is thin, and card lines and text cross the print

# The fit with a pair, from 0 to 1, must reach the sum of these.
PLAIN_SHARE = 0.5  # of the fit without it
PARALLEL_SHARE = 0.3  # of how well the wider ridges run without it
AT_THE_EDGE = 0.15  # falling to nothing across the margin
AWAY_FROM_CORES = 0.16  # a second small loop apart from the first is nearly always a flaw


def without_false_pairs(
    flow: Flow, candidates: list[Singularity], depth: Real
) -> list[Singularity]:
    """The candidates, less each close pair that the ridges do not bear out, closest first."""
    pairs = [
        (core, delta)
        for core in candidates
        if core.sign > 0
        for delta in near(core.place, candidates)
        if delta.sign < 0
    ]
    kept = list(candidates)
    for core, delta in sorted(pairs, key=lambda pair: abs(pair[0].place - pair[1].place)):
        if core in kept and delta in kept:
            rest = [point for point in kept if point not in (core, delta)]
            if not _borne_out(flow, core, delta, rest, depth):
                kept = rest
    return kept


def _borne_out(
    flow: Flow, core: Singularity, delta: Singularity, rest: list[Singularity], depth: Real
) -> bool:
    distance = abs(core.place - delta.place)
    if distance < CLOSEST_PAIR:
        return False
    middle = (core.place + delta.place) / 2
    sigma = max(FIT_SIGMA, 0.6 * min(distance, NEIGHBOURHOOD))
    others = near(middle, rest)
    spare = abs(fit(flow, middle, [core, delta, *others], sigma))
    spare -= PLAIN_SHARE * abs(fit(flow, middle, others, sigma))
    spare -= AT_THE_EDGE * max(0.0, 1 - value_at(depth, middle) / MARGIN)
    gaps = [abs(point.place - core.place) for point in rest if point.sign > 0]
    if min(gaps, default=0.0) > WHORL_CENTRE:
        spare -= AWAY_FROM_CORES
    # The wide window is the dear one, so it is asked only when it can change the answer.
    if not 0 < spare < PARALLEL_SHARE:
        return spare > 0
    return spare > PARALLEL_SHARE * _parallel(flow, middle, others)


def _parallel(flow: Flow, centre: complex, others: list[Singularity]) -> float:
    """From 0 to 1, how well the other points alone explain the wider ridges, clear or faint."""
    evidence = abs(fit(np.abs(flow).astype(np.complex64), centre, [], WIDE_SIGMA))
    return abs(fit(flow, centre, others, WIDE_SIGMA)) / (evidence + 1e-6)
