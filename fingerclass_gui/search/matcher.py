"""The score of a pair of prints."""

import numpy as np

from fingerclass_gui.domain.search import Match
from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search import network
from fingerclass_gui.search.comparison import Comparison, compare
from fingerclass_gui.search.shelf import Rows, Shelf
from fingerclass_gui.search.template import Template

THRESHOLD = 40.0  # which about one pair of strangers in 10,000 reaches
POINTS, FLOOR = 4.0, 4.0  # a score is the log odds, from -FLOOR up, times POINTS
LEAST_MINUTIAE = 3
GROUPS = ("theirs", "ours", "flow")
POOLED = 0.1  # brings a sum over some dozens of items back to about 1


def scores(probe: Template, shelf: Shelf, rows: Rows) -> Real:
    """The full matcher's score for each of some rows."""
    result = np.zeros(len(rows), np.float32)
    if len(probe.points) >= LEAST_MINUTIAE:
        for some, tray in shelf.trays(rows):
            result[some] = judge(compare(probe, tray), network.shipped())
    return result * (shelf.counts[rows] >= LEAST_MINUTIAE)


def match(probe: Template, other: Template) -> Match:
    """The same score for one pair, with the minutiae that were paired."""
    if min(len(probe.points), len(other.points)) < LEAST_MINUTIAE:
        return Match(0.0, (), 0.0)
    found = compare(probe, next(Shelf([other]).trays(np.arange(1)))[1])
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
