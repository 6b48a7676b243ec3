"""The search experiment's figures, held against counting by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerclass_gui.domain.search import Strategy
from fingerclass_gui.evaluation.search import SearchTally
from fingerclass_gui.report.search import SearchReport

FINGERS = np.array([0, 0, 1, 1, 2, 2])


def outcome_of(searches, threshold=10):
    """Each search is the probe's finger and every row's score, with None for one skipped."""
    tally = SearchTally(Strategy.PRIMARY, FINGERS, threshold)
    for finger, scores in searches:
        rows = np.flatnonzero([score is not None for score in scores])
        found, mates = np.array([scores[row] for row in rows], np.float32), finger == FINGERS
        tally.add(rows, found, mates, ~mates, 0.002, len(rows) / len(FINGERS))
    return tally.outcome()


def test_a_worked_example():
    outcome = outcome_of(
        [
            (0, [30, 10, 2, 1, None, None]),
            (1, [12, 11, 9, None, 1, 1]),  # two prints are ahead, but they are one finger
            (2, [3, 3, 3, 3, None, None]),
            (7, [0, 0, 0, 0, 0, 0]),  # not enrolled
        ]
    )
    assert (outcome.tmr.right, outcome.tmr.n, outcome.skipped_mates) == (2, 6, 3)
    assert (outcome.false_matches, outcome.impostors) == (2, 18)
    assert outcome.cmc * 3 == pytest.approx([1, 2, 2])
    assert (outcome.seconds, outcome.searched) == pytest.approx((0.002, 19 / 24))
    assert outcome.eer == pytest.approx(0.5)


def test_a_tie_goes_against_the_mate():
    assert outcome_of([(0, [5, 1, 5, 0, 0, 0])]).cmc.tolist() == [0, 1, 1]


def test_there_is_no_equal_error_rate_if_too_much_is_skipped():
    assert outcome_of([(0, [None, None, 1, None, None, None])]).eer is None
    assert outcome_of([(0, [9, 8, 1, 2, 3, 4])]).eer == 0


SCORES = st.lists(st.none() | st.integers(0, 20), min_size=6, max_size=6)


@given(st.lists(st.tuples(st.integers(0, 2), SCORES), min_size=1, max_size=7))
def test_the_curve_and_the_table_agree_with_counting(searches):
    pairs = [
        (finger == other, -1 if score is None else score)
        for finger, scores in searches
        for other, score in zip(FINGERS, scores, strict=True)
    ]
    mates, scores = map(np.array, zip(*pairs, strict=True))
    outcome = outcome_of(searches)
    points = zip(outcome.det.thresholds, outcome.det.fmr, outcome.det.fnmr, strict=True)
    for threshold, fmr, fnmr in [*points, (10, outcome.fmr, outcome.fnmr)]:
        assert fmr == pytest.approx(np.mean(scores[~mates] >= threshold))
        assert fnmr == pytest.approx(np.mean(scores[mates] < threshold))
    table = SearchReport((outcome,), 10, "", "", 6, 3, len(searches), "1").table
    shown = {name: float(value[:-1]) for name, value in table[1:5]}
    assert [shown["TMR"] + shown["FNMR"], shown["FMR"] + shown["TNMR"]] == pytest.approx([100] * 2)
