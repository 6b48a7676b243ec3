"""REWRITE THIS DOCSTRING.

Laying each template over the probe, and measuring what agrees and what does not.

The first pairs: minutiae with like surroundings, which also lie alike to one another.

How the skin lies in the probe, compared with another print.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.ridges.grid import Complex, Indices, Real
from fingerclass_gui.matching.template import INT8_ONE, Template, read_map
from fingerclass_gui.matching.template_array import (
    MIN_SLOTS,
    TemplateArray,
    TemplateBatch,
    take_along_last,
)

# A pair costs 1 for each of these, and is dropped at GREATEST_COST.
FIRM_MISS, LOOSE_MISS = 9.0, 20.0  # px, near the seeds and far from them
DIRECTION_MISS = 0.4  # radians
DESCRIPTOR_MISS = 0.3  # of the descriptors' cosine, below 1
MAX_COST = 5.0

SEEDS = MIN_SLOTS  # pairs tried for each template
CHANCE_SIMILARITY = 0.25  # a likeness of descriptors that says nothing
SLACK = 12.0  # px by which two neighbours' offset may differ between impressions
STRETCH = 0.25  # of their distance, on top of that: skin stretches
TWIST = 0.6  # radians by which two pairs' turns may differ

STIFFNESS = 45.0  # px: pairs closer together than this say little of scale and shear
DRAG_REACH = 45.0  # px over which a pair's own error drags the skin round it
INERTIA = 0.05  # the weight of a pair that drags the skin halfway


class AffineWarp(NamedTuple):
    """Each row's affine map: ours = to + turn z + shear z*, where z = theirs - from_."""

    from_: Complex
    to: Complex
    turn: Complex
    shear: Complex

    def forward(self, theirs: Complex) -> Complex:
        z = theirs - self.from_
        return np.asarray(self.to + self.turn * z + self.shear * z.conj())

    def back(self, ours: Complex) -> Complex:
        z, scale = ours - self.to, 1 / np.maximum(_square(self.turn) - _square(self.shear), 0.1)
        return np.asarray(self.from_ + self.turn.conj() * scale * z - self.shear * scale * z.conj())

    def ways(self, theirs: Complex) -> Complex:
        turned = self.turn * theirs + self.shear * theirs.conj()
        return np.asarray(turned * (1 / (np.abs(turned) + 1e-6)))


class TemplateAlignment(NamedTuple):
    """The first four are measures for the judge, as [row, item, measure]; see `compare`.

    `partners` holds, for each of a row's minutiae, the probe's minutia that is `paired` with it.
    """

    theirs: Real
    ours: Real
    flow: Real
    whole: Real
    partners: Indices
    paired: NDArray[np.bool_]
    warp: AffineWarp


def align(probe: Template, tray: TemplateBatch) -> TemplateAlignment:
    """An item's first measure is its quality, and it counts for nothing where that is zero."""
    places, ways, quality = (probe.points[name] for name in ("place", "way", "quality"))
    alike = descriptor_similarity(probe, tray)
    seeds = find_seeds(probe, tray, alike)
    warp = fit_warp(seeds.theirs, seeds.ours, seeds.turns, seeds.weights)
    fallen, firmness = _elastic_warp(tray.places, seeds, warp)
    turned = warp.ways(tray.ways)

    costs = _costs(fallen, turned, LOOSE_MISS + (FIRM_MISS - LOOSE_MISS) * firmness, places, ways)
    costs -= alike * np.float32(1 / DESCRIPTOR_MISS)
    partners, least = costs.argmin(axis=2), costs.min(axis=1)
    cost = take_along_last(costs, partners[..., None])[..., 0]
    paired = (cost < MAX_COST) & (cost <= take_along_last(least, partners)) & (tray.quality > 0)
    likenesses = take_along_last(alike, partners[..., None])[..., 0]
    misses = (places[partners] - fallen) * turned.conj()
    weights = paired * (MAX_COST - cost) + 1e-6 * tray.quality
    warp = fit_warp(tray.places, places[partners], ways[partners] * tray.ways.conj(), weights)

    of_pairs = (
        np.ones_like(cost),
        likenesses - CHANCE_SIMILARITY,
        np.abs(misses.real) / FIRM_MISS,
        np.abs(misses.imag) / FIRM_MISS,
        np.abs(ways[partners] - turned) / DIRECTION_MISS,
        np.abs(places[partners] - warp.forward(tray.places)) / LOOSE_MISS,
        quality[partners],
    )
    under = np.abs(read_map(probe.head["chart"], fallen)[0])
    theirs = [tray.quality, under, firmness, *(measure * paired for measure in of_pairs)]
    over = np.abs(read_map(tray.charts, warp.back(places), tray.rows)[0])
    ours = [quality, over, np.maximum(1 - least / MAX_COST, 0), _remoteness(places, warp)]
    whole = [np.cbrt(seeds.support), seeds.weights.max(axis=1), seeds.weights.sum(axis=1)]
    whole += [5 * np.abs(np.abs(warp.turn[:, 0]) - 1), 5 * np.abs(warp.shear[:, 0])]
    flow = _table(_flow(probe, tray, warp))
    return TemplateAlignment(
        _table(theirs), _table(ours), flow, _table(whole), partners, paired, warp
    )


def align_one(probe: Template, other: Template) -> TemplateAlignment:
    """The same for one template, which is the only row."""
    return align(probe, next(TemplateArray([other]).trays(np.arange(1)))[1])


def _table(measures: list[Real]) -> Real:
    table = np.empty((*measures[-1].shape, len(measures)), np.float32)
    for place, measure in enumerate(measures):
        table[..., place] = measure
    return table


def _costs(
    theirs: Complex, their_ways: Complex, miss: Real, ours: Complex, our_ways: Complex
) -> Real:
    """Every pair's cost but for its likeness, with the squares multiplied out into one product."""
    scale, way_scale = 1 / (miss * miss), np.float32(2 / DIRECTION_MISS**2)
    alone = np.abs(theirs) ** 2 * scale + way_scale + np.float32(1 / DESCRIPTOR_MISS)
    pulls, way_pulls = -2 * scale * theirs, -way_scale * their_ways
    left = [alone, scale, pulls.real, pulls.imag, way_pulls.real, way_pulls.imag]
    right = [np.ones_like(ours.real), np.abs(ours) ** 2, ours.real, ours.imag]
    product = np.stack(left).reshape(6, -1).T @ np.stack([*right, our_ways.real, our_ways.imag])
    return np.asarray(product).reshape(*theirs.shape, -1)


def _flow(probe: Template, tray: TemplateBatch, warp: AffineWarp) -> list[Real]:
    places, ours, our_periods = probe.survey
    theirs, their_periods = read_map(tray.charts, warp.back(places), tray.rows)
    our_quality, their_quality = np.abs(ours), np.abs(theirs)
    turn = warp.turn * (1 / (np.abs(warp.turn) + 1e-6))
    agreement = (theirs * (turn * turn) * ours.conj()).real / (our_quality * their_quality + 1e-6)
    spacing = np.minimum(np.abs(their_periods - our_periods), 2)
    disagreement = np.sqrt(np.maximum(1 - agreement, 0))
    return [their_quality, our_quality, disagreement, spacing, _remoteness(places, warp)]


def _remoteness(places: Complex, warp: AffineWarp) -> Real:
    """The distance from the middle of the pairs, in hundreds of pixels."""
    return np.asarray(np.abs(places - warp.to) * np.float32(0.01))


class SeedPairs(NamedTuple):
    """As [row, pair]. `turns` take the row's directions to the probe's.

    `weights` are zero but for the pairs that agree with the best supported one. `support` is how
    strongly a row's pairs bear each other out.
    """

    theirs: Complex
    ours: Complex
    turns: Complex
    weights: Real
    support: Real


def descriptor_similarity(probe: Template, tray: TemplateBatch) -> Real:
    """The cosine between descriptors, as [row, their minutia, our minutia]."""
    ours = probe.points["descriptor"] / np.float32(INT8_ONE**2)
    flat = tray.descriptors.reshape(-1, ours.shape[1]) @ ours.T
    return np.asarray(flat).reshape(*tray.places.shape, -1)


def find_seeds(probe: Template, tray: TemplateBatch, alike: Real) -> SeedPairs:
    partners = alike.argmax(axis=2)
    values = take_along_last(alike, partners[..., None])[..., 0]
    best = np.argpartition(-values, SEEDS - 1)[:, :SEEDS]
    values, partners = (
        np.maximum(take_along_last(values, best) - CHANCE_SIMILARITY, 0),
        take_along_last(partners, best),
    )
    theirs, ours = take_along_last(tray.places, best), probe.points["place"][partners]
    turns = probe.points["way"][partners] * take_along_last(tray.ways, best).conj()

    fits = _compatibility(theirs, ours, turns) * values[:, None]
    support = (fits @ (values + fits.sum(axis=2))[..., None])[..., 0] * values + values**3
    rows, anchors = np.arange(len(best)), support.argmax(axis=1)
    weights = fits[rows, anchors]
    weights[rows, anchors] = values[rows, anchors] + 1e-6
    return SeedPairs(theirs, ours, turns, weights, support[rows, anchors])


def _compatibility(theirs: Complex, ours: Complex, turns: Complex) -> Real:
    """From 0 to 1, how well each two pairs can both be right."""
    offsets = ours[:, None] - ours[:, :, None]
    lengths = np.abs(offsets)
    between = turns[:, None] + turns[:, :, None]
    misses = np.abs((theirs[:, None] - theirs[:, :, None]) * between * 0.5 - offsets)
    misses /= SLACK + STRETCH * lengths
    twists = 4 - np.abs(between) ** 2
    return np.asarray(np.maximum(1 - misses**2 - twists / TWIST**2, 0) * (lengths > 0))


def fit_warp(theirs: Complex, ours: Complex, turns: Complex, weights: Real) -> AffineWarp:
    """Weighted least squares, drawn towards the plain turn that the pairs' directions show."""
    weights = weights / (weights.sum(axis=1, keepdims=True) + 1e-12)

    def mean(values: Complex) -> Complex:
        return np.asarray((values * weights).sum(axis=1, keepdims=True))

    from_, to = mean(theirs), mean(ours)
    theirs, ours = theirs - from_, ours - to
    spread = mean(theirs * theirs.conj()).real + STIFFNESS**2
    turn = (mean(ours * theirs.conj()) + STIFFNESS**2 * mean(turns)) / spread
    return AffineWarp(from_, to, turn, mean((ours - turn * theirs) * theirs) / spread)


def _elastic_warp(theirs: Complex, seeds: SeedPairs, warp: AffineWarp) -> tuple[Complex, Real]:
    """Where places fall in the probe, the skin bending to meet the seeds; and how firmly, 0 to 1.

    A seed does not drag its own minutia, or every seed would seem to fit.
    """
    apart = np.abs(theirs[..., None] - seeds.theirs[:, None])
    pull = 1 / (1 + apart * apart * np.float32(DRAG_REACH**-2))
    pull *= pull * (apart > 0)
    errors = (seeds.ours - warp.forward(seeds.theirs)) * seeds.weights
    sums = pull @ np.stack([errors.real, errors.imag, seeds.weights], axis=2)
    share = 1 / (sums[..., 2] + INERTIA)
    return warp.forward(theirs) + (sums[..., 0] + 1j * sums[..., 1]) * share, sums[..., 2] * share


def _square(values: Complex) -> Real:
    return np.asarray(values.real**2 + values.imag**2)
