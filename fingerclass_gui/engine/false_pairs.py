"""A flaw in the ridges makes a core and a delta together, so false points are removed in pairs."""

import numpy as np

from fingerclass_gui.engine.grid import Flow, Real, value_at
from fingerclass_gui.engine.poincare import Singularity
from fingerclass_gui.engine.point_fit import FIT_SIGMA, NEIGHBOURHOOD, fit, near

CLOSEST_PAIR = 2.5  # cells: no ridge fits between points closer than this
WIDE_SIGMA = 10.0  # cells: a true loop bends the ridges this far out, and a smudge does not
MOST_PARALLEL = 0.7  # in that window: a pair amid such even ridges is a scar, however clear
WHORL_CENTRE = 10.0  # cells: the small second loop of a whorl lies this near to its first core
SPLIT = 7.0  # cells: the pieces of one point lie within three ridges of each other
MARGIN = 20.0  # cells from the edge: where ink is thin, and card lines and text cross the print
EDGE = 5.0  # cells: a core this near to it comes of ridges cut off, and not of a flaw
CLEAR_DELTA = 0.4  # a delta that fits this well alone is not cancelled by such a core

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
    clarity = np.abs(flow).astype(np.complex64) if pairs else flow
    kept = {point: point for point in candidates}
    for pair in sorted(pairs, key=lambda pair: abs(pair[0].place - pair[1].place)):
        if all(point in kept for point in pair):
            core, delta = (kept[point] for point in pair)
            rest = {key: point for key, point in kept.items() if key not in pair}
            if not _borne_out(flow, clarity, core, delta, list(rest.values()), depth):
                kept = _absorbed(core, delta, rest)
    return list(kept.values())


def _absorbed(
    core: Singularity, delta: Singularity, rest: dict[Singularity, Singularity]
) -> dict[Singularity, Singularity]:
    """The rest of the points, once a false pair is gone.

    A smudge can split one point into three. From afar, two cores with a delta between them look
    like one core at the sum of their places less the delta's, so the survivor is moved there.
    """

    def gap(key: Singularity) -> float:
        return abs(rest[key].place - (delta if key.sign > 0 else core).place)

    survivor = min(rest, key=gap, default=None)
    if survivor is None or gap(survivor) > SPLIT:
        return rest
    place = rest[survivor].place + survivor.sign * (core.place - delta.place)
    return {**rest, survivor: Singularity(survivor.sign, place)}


def _borne_out(
    flow: Flow,
    clarity: Flow,
    core: Singularity,
    delta: Singularity,
    rest: list[Singularity],
    depth: Real,
) -> bool:
    distance = abs(core.place - delta.place)
    if distance < CLOSEST_PAIR:
        return False
    if value_at(depth, core.place) < EDGE and abs(fit(flow, delta.place, [delta])) > CLEAR_DELTA:
        return True
    middle = (core.place + delta.place) / 2
    sigma = max(FIT_SIGMA, 0.6 * min(distance, NEIGHBOURHOOD))
    others = near(middle, rest)
    spare = abs(fit(flow, middle, [core, delta, *others], sigma))
    spare -= PLAIN_SHARE * abs(fit(flow, middle, others, sigma))
    spare -= AT_THE_EDGE * max(0.0, 1 - value_at(depth, middle) / MARGIN)
    gaps = [abs(point.place - core.place) for point in rest if point.sign > 0]
    if min(gaps, default=0.0) > WHORL_CENTRE:
        spare -= AWAY_FROM_CORES
    if spare <= 0:
        return False
    # From 0 to 1, how well the other points alone explain the wider ridges, clear or faint.
    evidence = abs(fit(clarity, middle, [], WIDE_SIGMA))
    parallel = abs(fit(flow, middle, others, WIDE_SIGMA)) / (evidence + 1e-6)
    return parallel < MOST_PARALLEL and spare > PARALLEL_SHARE * parallel
