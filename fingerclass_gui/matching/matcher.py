"""The score of a pair of prints."""

import numpy as np

from fingerclass_gui.domain.search import Match
from fingerclass_gui.engine.ridges.grid import Indices, Real
from fingerclass_gui.matching import networks
from fingerclass_gui.matching.alignment import (
    TemplateAlignment,
    align,
    align_one,
    descriptor_similarity,
    find_seeds,
)
from fingerclass_gui.matching.template import Template
from fingerclass_gui.matching.template_array import TemplateArray

MATCH_THRESHOLD = 40.0  # no pair of strangers among the flat prints reaches it: see docs/matcher.md
SCORE_SCALE, ODDS_FLOOR = 4.0, 4.0  # a score is the log odds, from -FLOOR up, times POINTS
MIN_MINUTIAE = 3
MIN_SUPPORT = 0.7  # one stranger in eight has this, and nearly every mate that scores at all
SHORTLIST = 10  # rows get a score however poorly they are supported, so that there is a list
FEATURE_GROUPS = ("theirs", "ours", "flow")
POOLING_SCALE = 0.1  # brings a sum over some dozens of items back to about 1


def match_scores(probe: Template, shelf: TemplateArray, rows: Indices) -> Real:
    """The full matcher's score for each of some rows."""
    result = np.zeros(len(rows), np.float32)
    if len(probe.points) >= MIN_MINUTIAE:
        for some, tray in shelf.trays(rows):
            result[some] = _score(align(probe, tray), networks.shipped_networks())
    return result * (shelf.counts[rows] >= MIN_MINUTIAE)


def screened_scores(probe: Template, shelf: TemplateArray, rows: Indices) -> Real:
    """The same scores, but 0 for the many rows whose first pairs show that they have no chance."""
    support, result = seed_support(probe, shelf, rows), np.zeros(len(rows), np.float32)
    promising = support >= MIN_SUPPORT
    promising[np.argsort(-support)[:SHORTLIST]] = True
    result[promising] = match_scores(probe, shelf, rows[promising])
    return result


def seed_support(probe: Template, shelf: TemplateArray, rows: Indices) -> Real:
    """How strongly each row's first pairs bear each other out, at a third of a score's cost."""
    result = np.zeros(len(rows), np.float32)
    if len(probe.points) >= MIN_MINUTIAE:
        for some, tray in shelf.trays(rows):
            result[some] = find_seeds(probe, tray, descriptor_similarity(probe, tray)).support
    return result


def match(probe: Template, other: Template) -> Match:
    """The same score for one pair, with the minutiae that were paired."""
    if min(len(probe.points), len(other.points)) < MIN_MINUTIAE:
        return Match(0.0, (), 0.0)
    found = align_one(probe, other)
    theirs = np.flatnonzero(found.paired[0])
    pairs = tuple(zip(found.partners[0, theirs].tolist(), theirs.tolist(), strict=True))
    turn = float(np.angle(found.warp.turn[0, 0], deg=True))
    return Match(float(_score(found, networks.shipped_networks())[0]), pairs, turn)


def _score(comparison: TemplateAlignment, stacks: dict[str, networks.Perceptron]) -> Real:
    """Each item is weighed alone, the items are summed by their quality, and the sums weighed."""
    sums = [comparison.whole]
    for name in FEATURE_GROUPS:
        items = getattr(comparison, name)
        weighed = np.maximum(networks.run_perceptron(stacks[name], items), 0)
        sums.append(((POOLING_SCALE * items[:, None, :, 0]) @ weighed)[:, 0])
    odds = networks.run_perceptron(stacks["verdict"], np.hstack(sums))[:, 0]
    return np.asarray(SCORE_SCALE * np.logaddexp(0, odds + ODDS_FLOOR))
