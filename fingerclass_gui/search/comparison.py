"""Laying each template over the probe, and measuring what agrees and what does not."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search.chart import read
from fingerclass_gui.search.minutiae import Places
from fingerclass_gui.search.seeds import CHANCE, find_seeds, likeness
from fingerclass_gui.search.shelf import Rows, Shelf, Tray, along
from fingerclass_gui.search.template import Template
from fingerclass_gui.search.warp import Warp, bend, fit_warp

# A pair costs 1 for each of these, and is dropped at GREATEST_COST.
FIRM_MISS, LOOSE_MISS = 9.0, 20.0  # px, near the seeds and far from them
WAY_MISS = 0.4  # radians
UNLIKE = 0.3  # of the descriptors' cosine, below 1
GREATEST_COST = 5.0


class Comparison(NamedTuple):
    """The first four are measures for the judge, as [row, item, measure]; see `compare`.

    `partners` holds, for each of a row's minutiae, the probe's minutia that is `paired` with it.
    """

    theirs: Real
    ours: Real
    flow: Real
    whole: Real
    partners: Rows
    paired: NDArray[np.bool_]
    warp: Warp


def compare(probe: Template, tray: Tray) -> Comparison:
    """An item's first measure is its quality, and it counts for nothing where that is zero."""
    places, ways, quality = (probe.points[name] for name in ("place", "way", "quality"))
    alike = likeness(probe, tray)
    seeds = find_seeds(probe, tray, alike)
    warp = fit_warp(seeds.theirs, seeds.ours, seeds.turns, seeds.weights)
    fallen, firmness = bend(tray.places, seeds, warp)
    turned = warp.ways(tray.ways)

    costs = _costs(fallen, turned, LOOSE_MISS + (FIRM_MISS - LOOSE_MISS) * firmness, places, ways)
    costs -= alike * np.float32(1 / UNLIKE)
    partners, least = costs.argmin(axis=2), costs.min(axis=1)
    cost = along(costs, partners[..., None])[..., 0]
    paired = (cost < GREATEST_COST) & (cost <= along(least, partners)) & (tray.quality > 0)
    likenesses = along(alike, partners[..., None])[..., 0]
    misses = (places[partners] - fallen) * turned.conj()
    weights = paired * (GREATEST_COST - cost) + 1e-6 * tray.quality
    warp = fit_warp(tray.places, places[partners], ways[partners] * tray.ways.conj(), weights)

    of_pairs = (
        np.ones_like(cost),
        likenesses - CHANCE,
        np.abs(misses.real) / FIRM_MISS,
        np.abs(misses.imag) / FIRM_MISS,
        np.abs(ways[partners] - turned) / WAY_MISS,
        np.abs(places[partners] - warp.forward(tray.places)) / LOOSE_MISS,
        quality[partners],
    )
    under = np.abs(read(probe.head["chart"], fallen)[0])
    theirs = [tray.quality, under, firmness, *(measure * paired for measure in of_pairs)]
    over = np.abs(read(tray.charts, warp.back(places), tray.rows)[0])
    ours = [quality, over, np.maximum(1 - least / GREATEST_COST, 0), _remoteness(places, warp)]
    whole = [np.cbrt(seeds.support), seeds.weights.max(axis=1), seeds.weights.sum(axis=1)]
    whole += [5 * np.abs(np.abs(warp.turn[:, 0]) - 1), 5 * np.abs(warp.shear[:, 0])]
    flow = _table(_flow(probe, tray, warp))
    return Comparison(_table(theirs), _table(ours), flow, _table(whole), partners, paired, warp)


def compare_one(probe: Template, other: Template) -> Comparison:
    """The same for one template, which is the only row."""
    return compare(probe, next(Shelf([other]).trays(np.arange(1)))[1])


def _table(measures: list[Real]) -> Real:
    table = np.empty((*measures[-1].shape, len(measures)), np.float32)
    for place, measure in enumerate(measures):
        table[..., place] = measure
    return table


def _costs(theirs: Places, their_ways: Places, miss: Real, ours: Places, our_ways: Places) -> Real:
    """Every pair's cost but for its likeness, with the squares multiplied out into one product."""
    scale, way_scale = 1 / (miss * miss), np.float32(2 / WAY_MISS**2)
    alone = np.abs(theirs) ** 2 * scale + way_scale + np.float32(1 / UNLIKE)
    pulls, way_pulls = -2 * scale * theirs, -way_scale * their_ways
    left = [alone, scale, pulls.real, pulls.imag, way_pulls.real, way_pulls.imag]
    right = [np.ones_like(ours.real), np.abs(ours) ** 2, ours.real, ours.imag]
    product = np.stack(left).reshape(6, -1).T @ np.stack([*right, our_ways.real, our_ways.imag])
    return np.asarray(product).reshape(*theirs.shape, -1)


def _flow(probe: Template, tray: Tray, warp: Warp) -> list[Real]:
    places, ours, our_periods = probe.survey
    theirs, their_periods = read(tray.charts, warp.back(places), tray.rows)
    our_quality, their_quality = np.abs(ours), np.abs(theirs)
    turn = warp.turn * (1 / (np.abs(warp.turn) + 1e-6))
    agreement = (theirs * (turn * turn) * ours.conj()).real / (our_quality * their_quality + 1e-6)
    spacing = np.minimum(np.abs(their_periods - our_periods), 2)
    disagreement = np.sqrt(np.maximum(1 - agreement, 0))
    return [their_quality, our_quality, disagreement, spacing, _remoteness(places, warp)]


def _remoteness(places: Places, warp: Warp) -> Real:
    """The distance from the middle of the pairs, in hundreds of pixels."""
    return np.asarray(np.abs(places - warp.to) * np.float32(0.01))
