"""The matcher: scoring a probe against one template or many. A score is 0 or more."""

import numpy as np

from fingerclass_gui.domain.search import Match
from fingerclass_gui.engine.ridges.grid import Indices, Real
from fingerclass_gui.matching import alignment
from fingerclass_gui.matching.networks import run_perceptron, shipped_networks
from fingerclass_gui.matching.template import Template
from fingerclass_gui.matching.template_array import TemplateArray

MATCH_THRESHOLD = 40.0  # no pair of strangers among the flat prints reaches it
SCORE_SCALE, ODDS_FLOOR = 4.0, 4.0  # a score is the log odds, from -ODDS_FLOOR up, times the scale
MIN_MINUTIAE = 3
MIN_SUPPORT = 0.7  # one stranger in eight has this, and nearly every mate that scores at all
SHORTLIST = 10  # rows get a score however poorly they are supported, so that there is a list
FEATURE_GROUPS = ("theirs", "ours", "flow")
POOLING_SCALE = 0.1  # brings a sum over some dozens of items back to about 1


def match(probe: Template, other: Template) -> Match:
    """The score of two templates, with the minutiae that were paired and the turn between them."""
    if min(len(probe.points), len(other.points)) < MIN_MINUTIAE:
        return Match(0.0, (), 0.0)
    found = alignment.align_one(probe, other)
    paired = np.flatnonzero(found.paired[0])
    pairs = tuple(zip(found.partners[0, paired].tolist(), paired.tolist(), strict=True))
    turn = float(np.angle(found.warp.turn[0, 0], deg=True))
    (zoom,) = fitted_zooms(probe, TemplateArray([other]), np.arange(1))
    scale = other.ppi / probe.ppi / float(zoom)
    return Match(float(_score(found.features)[0]), pairs, turn, scale)


def match_scores(probe: Template, templates: TemplateArray, rows: Indices) -> Real:
    """The probe's score against each of these rows."""
    result = np.zeros(len(rows), np.float32)
    if len(probe.points) >= MIN_MINUTIAE:
        for some, batch in templates.batches(rows, probe):
            result[some] = _score(alignment.align(probe, batch).features)
    return result * (templates.counts[rows] >= MIN_MINUTIAE)


def fitted_zooms(probe: Template, templates: TemplateArray, rows: Indices) -> Real:
    """`TemplateArray.zooms`, refined by the paired minutiae where a resolution is a guess."""
    result, guessed = templates.zooms(probe, rows), np.flatnonzero(templates.guessed(probe, rows))
    if len(probe.points) >= MIN_MINUTIAE:
        for some, batch in templates.batches(rows[guessed], probe):
            result[guessed[some]] *= np.abs(alignment.align(probe, batch).warp.turn[:, 0])
    return result


def screened_scores(probe: Template, templates: TemplateArray, rows: Indices) -> Real:
    """The scores of `match_scores`, but 0 for the many rows whose seeds show no chance."""
    support, result = seed_support(probe, templates, rows), np.zeros(len(rows), np.float32)
    promising = support >= MIN_SUPPORT
    promising[np.argsort(-support)[:SHORTLIST]] = True
    result[promising] = match_scores(probe, templates, rows[promising])
    return result


def seed_support(probe: Template, templates: TemplateArray, rows: Indices) -> Real:
    """How strongly each row's seed pairs bear each other out, at a third of a score's cost."""
    result = np.zeros(len(rows), np.float32)
    if len(probe.points) >= MIN_MINUTIAE:
        for some, batch in templates.batches(rows, probe):
            similarity = alignment.descriptor_similarity(probe, batch)
            result[some] = alignment.find_seeds(probe, batch, similarity).support
    return result


def _score(features: dict[str, Real]) -> Real:
    """Each candidate's score: its items are weighed alone, summed by quality, and weighed again."""
    networks, sums = shipped_networks(), [features["whole"]]
    for name in FEATURE_GROUPS:
        weighed = np.maximum(run_perceptron(networks[name], features[name]), 0)
        sums.append(((POOLING_SCALE * features[name][:, None, :, 0]) @ weighed)[:, 0])
    odds = run_perceptron(networks["verdict"], np.hstack(sums))[:, 0]
    return np.asarray(SCORE_SCALE * np.logaddexp(0, odds + ODDS_FLOOR))
