"""Laying candidate templates over a probe, and measuring what agrees and what does not.

Seeds, which are pairs of minutiae with like descriptors, give a first warp; the warp pairs the
rest. Arrays have a row for each candidate. Positions are x + iy in pixels at 500 ppi.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.ridges.grid import Complex, Indices, Real, unit_vectors
from fingerclass_gui.matching.template import INT8_ONE, Template, read_map
from fingerclass_gui.matching.template_array import MIN_SLOTS, TemplateArray, TemplateBatch

# A pair costs 1 for each of these, and is dropped at MAX_COST.
FIRM_MISS, LOOSE_MISS = 9.0, 20.0  # px, near the seeds and far from them
DIRECTION_MISS = 0.4  # radians
DESCRIPTOR_MISS = 0.3  # of the descriptors' cosine, below 1
MAX_COST = 5.0

SEEDS = MIN_SLOTS  # pairs tried for each template
CHANCE_SIMILARITY = 0.25  # a cosine between descriptors that says nothing
SLACK = 12.0  # px by which two neighbours' offset may differ between impressions
STRETCH = 0.25  # of their distance, on top of that: skin stretches
TWIST = 0.6  # radians by which two pairs' turns may differ

STIFFNESS = 45.0  # px: pairs closer together than this say little of scale and shear
DRAG_REACH = 45.0  # px over which a pair's own error drags the skin round it
INERTIA = 0.05  # the weight of a pair that drags the skin halfway


class SeedPairs(NamedTuple):
    """The first pairs of minutiae: their positions on each print, as [candidate, pair].

    `turns` take the candidate's directions to the probe's. `weights` are zero but for the pairs
    that agree with the best supported one. `support` is how strongly they bear each other out.
    """

    candidate: Complex
    probe: Complex
    turns: Complex
    weights: Real
    support: Real


class AffineWarp(NamedTuple):
    """Each candidate's map: probe = target + turn z + shear z*, where z = candidate - source."""

    source: Complex
    target: Complex
    turn: Complex
    shear: Complex

    def forward(self, candidate: Complex) -> Complex:
        z = candidate - self.source
        return np.asarray(self.target + self.turn * z + self.shear * z.conj())

    def back(self, probe: Complex) -> Complex:
        turn2, shear2 = (part.real**2 + part.imag**2 for part in (self.turn, self.shear))
        z, scale = probe - self.target, 1 / np.maximum(turn2 - shear2, 0.1)
        return self.source + self.turn.conj() * scale * z - self.shear * scale * z.conj()

    def directions(self, candidate: Complex) -> Complex:
        return unit_vectors(self.turn * candidate + self.shear * candidate.conj())


class TemplateAlignment(NamedTuple):
    """How each candidate lies on the probe.

    `partners` holds, as [candidate, minutia], the probe's minutia that is `paired` with each.
    `features` are named as in the model file. "theirs" (the candidate's minutiae), "ours" (the
    probe's) and "flow" (the probe's map) are [candidate, item, feature], and an item's first
    feature is its weight. "whole" is [candidate, feature].
    """

    features: dict[str, Real]
    partners: Indices
    paired: NDArray[np.bool_]
    warp: AffineWarp


def align(probe: Template, batch: TemplateBatch) -> TemplateAlignment:
    """The alignment of each candidate in a batch with the probe."""
    positions, directions = probe.points["position"], probe.points["direction"]
    similarity = descriptor_similarity(probe, batch)
    seeds = find_seeds(probe, batch, similarity)
    warp = _fit_warp(seeds.candidate, seeds.probe, seeds.turns, seeds.weights)
    warped, firmness = _elastic_warp(batch.positions, seeds, warp)
    turned = warp.directions(batch.directions)

    costs = _costs(probe, warped, turned, LOOSE_MISS + (FIRM_MISS - LOOSE_MISS) * firmness)
    costs -= similarity * np.float32(1 / DESCRIPTOR_MISS)
    partners, lowest = costs.argmin(axis=2), costs.min(axis=1)
    cost = _take(costs, partners[..., None])[..., 0]
    paired = (cost < MAX_COST) & (cost <= _take(lowest, partners)) & (batch.quality > 0)
    misses = (positions[partners] - warped) * turned.conj()
    weights = paired * (MAX_COST - cost) + 1e-6 * batch.quality
    turns = directions[partners] * batch.directions.conj()
    warp = _fit_warp(batch.positions, positions[partners], turns, weights)

    of_pairs = (
        np.ones_like(cost),
        _take(similarity, partners[..., None])[..., 0] - CHANCE_SIMILARITY,
        np.abs(misses.real) / FIRM_MISS,
        np.abs(misses.imag) / FIRM_MISS,
        np.abs(directions[partners] - turned) / DIRECTION_MISS,
        np.abs(positions[partners] - warp.forward(batch.positions)) / LOOSE_MISS,
        probe.points["quality"][partners],
    )
    under = np.abs(read_map(probe.head["orientation_map"], warped)[0])
    of_candidate = [batch.quality, under, firmness, *(feature * paired for feature in of_pairs)]
    over = np.abs(batch.ridges_at(warp.back(positions))[0])
    closeness = np.maximum(1 - lowest / MAX_COST, 0)
    of_probe = [probe.points["quality"], over, closeness, _remoteness(positions, warp)]
    whole = [np.cbrt(seeds.support), seeds.weights.max(axis=1), seeds.weights.sum(axis=1)]
    whole += [5 * np.abs(np.abs(warp.turn[:, 0]) - 1), 5 * np.abs(warp.shear[:, 0])]
    of_flow = _flow_features(probe, batch, warp)
    groups = {"theirs": of_candidate, "ours": of_probe, "flow": of_flow, "whole": whole}
    features = {name: _stacked(group) for name, group in groups.items()}
    return TemplateAlignment(features, partners, paired, warp)


def align_one(probe: Template, candidate: Template) -> TemplateAlignment:
    """The alignment of one candidate with the probe, as the only row."""
    return align(probe, next(TemplateArray([candidate]).batches(np.arange(1), probe))[1])


def descriptor_similarity(probe: Template, batch: TemplateBatch) -> Real:
    """The cosines of descriptors, as [candidate, its minutia, probe minutia]. Padding gives 0."""
    of_probe = probe.points["descriptor"] / np.float32(INT8_ONE**2)
    flat = batch.descriptors.reshape(-1, of_probe.shape[1]) @ of_probe.T
    return np.asarray(flat).reshape(*batch.positions.shape, -1)


def find_seeds(probe: Template, batch: TemplateBatch, similarity: Real) -> SeedPairs:
    """Each candidate's most similar pairs, weighted by how they agree with one another."""
    partners = similarity.argmax(axis=2)
    values = _take(similarity, partners[..., None])[..., 0]
    best = np.argpartition(-values, SEEDS - 1)[:, :SEEDS]
    values, partners = np.maximum(_take(values, best) - CHANCE_SIMILARITY, 0), _take(partners, best)
    on_candidate, on_probe = _take(batch.positions, best), probe.points["position"][partners]
    turns = probe.points["direction"][partners] * _take(batch.directions, best).conj()
    fits = _compatibility(on_candidate, on_probe, turns) * values[:, None]
    support = (fits @ (values + fits.sum(axis=2))[..., None])[..., 0] * values + values**3
    rows, anchors = np.arange(len(best)), support.argmax(axis=1)
    weights = fits[rows, anchors]
    weights[rows, anchors] = values[rows, anchors] + 1e-6
    return SeedPairs(on_candidate, on_probe, turns, weights, support[rows, anchors])


def _compatibility(candidate: Complex, probe: Complex, turns: Complex) -> Real:
    """From 0 to 1, how well each two pairs can both be right."""
    offsets = probe[:, None] - probe[:, :, None]
    lengths = np.abs(offsets)
    between = turns[:, None] + turns[:, :, None]
    misses = np.abs((candidate[:, None] - candidate[:, :, None]) * between * 0.5 - offsets)
    misses /= SLACK + STRETCH * lengths
    twists = 4 - np.abs(between) ** 2
    return np.asarray(np.maximum(1 - misses**2 - twists / TWIST**2, 0) * (lengths > 0))


def _fit_warp(candidate: Complex, probe: Complex, turns: Complex, weights: Real) -> AffineWarp:
    """The warp by weighted least squares, drawn towards the turn that the directions show."""
    weights = weights / (weights.sum(axis=1, keepdims=True) + 1e-12)

    def mean(values: Complex) -> Complex:
        return np.asarray((values * weights).sum(axis=1, keepdims=True))

    source, target = mean(candidate), mean(probe)
    candidate, probe = candidate - source, probe - target
    spread = mean(candidate * candidate.conj()).real + STIFFNESS**2
    turn = (mean(probe * candidate.conj()) + STIFFNESS**2 * mean(turns)) / spread
    return AffineWarp(source, target, turn, mean((probe - turn * candidate) * candidate) / spread)


def _elastic_warp(candidate: Complex, seeds: SeedPairs, warp: AffineWarp) -> tuple[Complex, Real]:
    """Where positions fall in the probe as the skin bends to the seeds; and how firmly, 0 to 1.

    A seed does not drag its own minutia, or every seed would seem to fit.
    """
    apart = np.abs(candidate[..., None] - seeds.candidate[:, None])
    pull = 1 / (1 + apart * apart * np.float32(DRAG_REACH**-2))
    pull *= pull * (apart > 0)
    errors = (seeds.probe - warp.forward(seeds.candidate)) * seeds.weights
    sums = pull @ np.stack([errors.real, errors.imag, seeds.weights], axis=2)
    share = 1 / (sums[..., 2] + INERTIA)
    drag = (sums[..., 0] + 1j * sums[..., 1]) * share
    return warp.forward(candidate) + drag, sums[..., 2] * share


def _costs(probe: Template, positions: Complex, directions: Complex, miss: Real) -> Real:
    """Every pair's cost but for its descriptors, with the squares multiplied out into a product."""
    scale, angle_scale = 1 / (miss * miss), np.float32(2 / DIRECTION_MISS**2)
    alone = np.abs(positions) ** 2 * scale + angle_scale + np.float32(1 / DESCRIPTOR_MISS)
    pulls, angle_pulls = -2 * scale * positions, -angle_scale * directions
    left = [alone, scale, pulls.real, pulls.imag, angle_pulls.real, angle_pulls.imag]
    at, along = probe.points["position"], probe.points["direction"]
    right = [np.ones_like(at.real), np.abs(at) ** 2, at.real, at.imag, along.real, along.imag]
    product = np.stack(left).reshape(6, -1).T @ np.stack(right)
    return np.asarray(product).reshape(*positions.shape, -1)


def _flow_features(probe: Template, batch: TemplateBatch, warp: AffineWarp) -> list[Real]:
    positions, probe_flow, probe_periods = probe.survey
    flow, periods = batch.ridges_at(warp.back(positions))
    probe_quality, quality, turn = np.abs(probe_flow), np.abs(flow), unit_vectors(warp.turn)
    agreement = (flow * (turn * turn) * probe_flow.conj()).real / (probe_quality * quality + 1e-6)
    spacing = np.minimum(np.abs(periods - probe_periods), 2)
    disagreement = np.sqrt(np.maximum(1 - agreement, 0))
    return [quality, probe_quality, disagreement, spacing, _remoteness(positions, warp)]


def _remoteness(positions: Complex, warp: AffineWarp) -> Real:
    """The distance from the middle of the pairs, in hundreds of pixels."""
    return np.asarray(np.abs(positions - warp.target) * np.float32(0.01))


def _stacked(features: list[Real]) -> Real:
    table = np.empty((*features[-1].shape, len(features)), np.float32)
    for column, feature in enumerate(features):
        table[..., column] = feature
    return table


def _take(values: NDArray[Any], index: Indices) -> NDArray[Any]:
    """numpy's `take_along_axis` for the last axis, made faster as one flat look-up."""
    starts = np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
    return np.asarray(values.take(index + starts))
