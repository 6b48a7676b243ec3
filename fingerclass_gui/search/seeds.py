"""The first pairs: minutiae with like surroundings, which also lie alike to one another."""

from typing import NamedTuple

import numpy as np

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search.chart import FULL
from fingerclass_gui.search.minutiae import Places
from fingerclass_gui.search.shelf import LEAST_SLOTS, Tray, along
from fingerclass_gui.search.template import Template

SEEDS = LEAST_SLOTS  # pairs tried for each template
CHANCE = 0.25  # a likeness of descriptors that says nothing
SLACK = 12.0  # px by which two neighbours' offset may differ between impressions
STRETCH = 0.25  # of their distance, on top of that: skin stretches
TWIST = 0.6  # radians by which two pairs' turns may differ


class Seeds(NamedTuple):
    """As [row, pair]. `turns` take the row's directions to the probe's.

    `weights` are zero but for the pairs that agree with the best supported one. `support` is how
    strongly a row's pairs bear each other out.
    """

    theirs: Places
    ours: Places
    turns: Places
    weights: Real
    support: Real


def likeness(probe: Template, tray: Tray) -> Real:
    """The cosine between descriptors, as [row, their minutia, our minutia]."""
    ours = probe.points["descriptor"] / np.float32(FULL**2)
    flat = tray.descriptors.reshape(-1, ours.shape[1]) @ ours.T
    return np.asarray(flat).reshape(*tray.places.shape, -1)


def find_seeds(probe: Template, tray: Tray, alike: Real) -> Seeds:
    partners = alike.argmax(axis=2)
    values = along(alike, partners[..., None])[..., 0]
    best = np.argpartition(-values, SEEDS - 1)[:, :SEEDS]
    values, partners = np.maximum(along(values, best) - CHANCE, 0), along(partners, best)
    theirs, ours = along(tray.places, best), probe.points["place"][partners]
    turns = probe.points["way"][partners] * along(tray.ways, best).conj()

    fits = _fits(theirs, ours, turns) * values[:, None]
    support = (fits @ (values + fits.sum(axis=2))[..., None])[..., 0] * values + values**3
    rows, anchors = np.arange(len(best)), support.argmax(axis=1)
    weights = fits[rows, anchors]
    weights[rows, anchors] = values[rows, anchors] + 1e-6
    return Seeds(theirs, ours, turns, weights, support[rows, anchors])


def _fits(theirs: Places, ours: Places, turns: Places) -> Real:
    """From 0 to 1, how well each two pairs can both be right."""
    offsets = ours[:, None] - ours[:, :, None]
    lengths = np.abs(offsets)
    between = turns[:, None] + turns[:, :, None]
    misses = np.abs((theirs[:, None] - theirs[:, :, None]) * between * 0.5 - offsets)
    misses /= SLACK + STRETCH * lengths
    twists = 4 - np.abs(between) ** 2
    return np.asarray(np.maximum(1 - misses**2 - twists / TWIST**2, 0) * (lengths > 0))
