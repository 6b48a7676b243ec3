"""The score of a pair of prints."""

import numpy as np

from fingerclass_gui.domain.search import Match
from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search import network
from fingerclass_gui.search.comparison import Comparison, compare, compare_one
from fingerclass_gui.search.seeds import find_seeds, likeness
from fingerclass_gui.search.shelf import Rows, Shelf
from fingerclass_gui.search.template import Template

THRESHOLD = 40.0  # no pair of strangers among the flat prints reaches it: see docs/matcher.md
POINTS, FLOOR = 4.0, 4.0  # a score is the log odds, from -FLOOR up, times POINTS
LEAST_MINUTIAE = 3
LEAST_SUPPORT = 0.7  # one stranger in eight has this, and nearly every mate that scores at all
SHORTLIST = 10  # rows get a score however poorly they are supported, so that there is a list
GROUPS = ("theirs", "ours", "flow")
POOLED = 0.1  # brings a sum over some dozens of items back to about 1


def scores(probe: Template, shelf: Shelf, rows: Rows) -> Real:
    """The full matcher's score for each of some rows."""
    result = np.zeros(len(rows), np.float32)
    if len(probe.points) >= LEAST_MINUTIAE:
        for some, tray in shelf.trays(rows):
            result[some] = judge(compare(probe, tray), network.shipped())
    return result * (shelf.counts[rows] >= LEAST_MINUTIAE)


def screened_scores(probe: Template, shelf: Shelf, rows: Rows) -> Real:
    """The same scores, but 0 for the many rows whose first pairs show that they have no chance."""
    support, result = supports(probe, shelf, rows), np.zeros(len(rows), np.float32)
    promising = support >= LEAST_SUPPORT
    promising[np.argsort(-support)[:SHORTLIST]] = True
    result[promising] = scores(probe, shelf, rows[promising])
    return result


def supports(probe: Template, shelf: Shelf, rows: Rows) -> Real:
    """How strongly each row's first pairs bear each other out, at a third of a score's cost."""
    result = np.zeros(len(rows), np.float32)
    if len(probe.points) >= LEAST_MINUTIAE:
        for some, tray in shelf.trays(rows):
            result[some] = find_seeds(probe, tray, likeness(probe, tray)).support
    return result


def match(probe: Template, other: Template) -> Match:
    """The same score for one pair, with the minutiae that were paired."""
    if min(len(probe.points), len(other.points)) < LEAST_MINUTIAE:
        return Match(0.0, (), 0.0)
    found = compare_one(probe, other)
    theirs = np.flatnonzero(found.paired[0])
    pairs = tuple(zip(found.partners[0, theirs].tolist(), theirs.tolist(), strict=True))
    turn = float(np.angle(found.warp.turn[0, 0], deg=True))
    return Match(float(judge(found, network.shipped())[0]), pairs, turn)


def judge(comparison: Comparison, stacks: dict[str, network.Stack]) -> Real:
    """Each item is weighed alone, the items are summed by their quality, and the sums weighed."""
    sums = [comparison.whole]
    for name in GROUPS:
        items = getattr(comparison, name)
        weighed = np.maximum(network.run(stacks[name], items), 0)
        sums.append(((POOLED * items[:, None, :, 0]) @ weighed)[:, 0])
    odds = network.run(stacks["verdict"], np.hstack(sums))[:, 0]
    return np.asarray(POINTS * np.logaddexp(0, odds + FLOOR))
