"""The figures agree with scikit-learn's, with the paper's, and with their definitions."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from fingerclass_gui.domain.cases import VerdictSummary
from fingerclass_gui.domain.categorical import Categorical
from fingerclass_gui.domain.classes import Basic, Pattern, Primary, Secondary
from fingerclass_gui.domain.labels import CLASS_LEVELS, Answer, Level, at_level, level_of
from fingerclass_gui.domain.settings import Thresholds
from fingerclass_gui.evaluation.agreement import agreement
from fingerclass_gui.evaluation.classification import (
    COARSE_PREDICTION,
    COARSE_TRUTH,
    NO_TRUE_CLASS,
    AnswerPair,
    AnswerPairs,
    evaluate,
    finest_level,
    fleiss_kappa,
    wilson_interval,
)
from fingerclass_gui.evaluation.thresholds import threshold_sweeps

S = Secondary
PAPER = [
    [118, 1, 1, 0, 0, 3, 3, 5, 0, 23],
    [5, 17, 2, 0, 0, 0, 2, 1, 0, 5],
    [6, 2, 48, 0, 0, 0, 5, 9, 0, 8],
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    [3, 0, 0, 0, 16, 3, 0, 0, 0, 0],
    [14, 0, 1, 0, 7, 161, 0, 5, 1, 9],
    [0, 0, 0, 0, 0, 0, 9, 0, 0, 2],
    [7, 3, 0, 0, 3, 5, 3, 140, 1, 3],
    [2, 0, 0, 0, 0, 0, 0, 0, 9, 0],
    [24, 3, 0, 0, 0, 11, 2, 22, 4, 209],
]
PAPER_ROWS = [
    (true, predicted)
    for true, row in zip(S, PAPER, strict=True)
    for predicted, count in zip(S, row, strict=True)
    for _ in range(count)
]
classes, levels = st.sampled_from(S), st.sampled_from(CLASS_LEVELS)
rows = st.lists(st.tuples(classes, classes | st.none()), min_size=1, max_size=60)


def columns_of(raters):
    """Each rater's answers by print, as columns with the same rows."""
    prints = sorted({n for answers in raters.values() for n in answers})
    return {name: Categorical.of(map(answers.get, prints)) for name, answers in raters.items()}


def sweeps_of(pairs, summaries, level, thresholds):
    given = [summaries[pair.key] for pair in pairs]
    dx_mm = np.array([one.dx_mm for one in given], float)
    if_loop = Categorical.of(one.if_loop for one in given)
    return threshold_sweeps(AnswerPairs.of(pairs), dx_mm, if_loop, level, thresholds)


def answer(class_, reference=None, probabilities=None):
    return Answer(level_of(class_) if class_ else Level.SECONDARY, class_, reference, probabilities)


def pairs_of(rows):
    return [
        AnswerPair(n, answer(true), answer(predicted)) for n, (true, predicted) in enumerate(rows)
    ]


def test_the_papers_matrix():
    fine, primary = (evaluate(pairs_of(PAPER_ROWS), at) for at in (Level.SECONDARY, Level.PRIMARY))
    assert (fine.accuracy.right, primary.accuracy.right, fine.n) == (727, 761, 946)
    assert fine.matrix.tolist() == [[*row, 0] for row in PAPER]
    assert fine.gap.value == primary.gap.value == pytest.approx(34 / 946)
    empty = fine.scores[3]
    assert (empty.class_, empty.precision, empty.recall, empty.f1) == (S.CT_1, None, None, None)


@given(rows, levels)
def test_the_figures_are_scikit_learns(rows, level):
    result = evaluate(pairs_of(rows), level)
    true, predicted = ([str(at_level(row[side], level)) for row in rows] for side in (0, 1))
    codes = [*map(str, level.classes), "None"]
    with warnings.catch_warnings(action="ignore"):
        matrix = metrics.confusion_matrix(true, predicted, labels=codes)
        kappa = metrics.cohen_kappa_score(true, predicted)
        *scores, _ = metrics.precision_recall_fscore_support(
            true, predicted, labels=codes[:-1], zero_division=np.nan
        )
        assert result.accuracy.value == pytest.approx(metrics.accuracy_score(true, predicted))
    assert result.matrix.tolist() == matrix[:-1].tolist()
    ours = np.array([(s.precision, s.recall, s.f1) for s in result.scores], float)
    np.testing.assert_allclose(ours.T, scores)
    np.testing.assert_allclose(np.array(result.kappa, float), kappa, atol=1e-12)
    for (row, column), count in np.ndenumerate(result.matrix):
        assert len(result.keys_in(row, column)) == count


sixteenths = st.lists(st.integers(0, 16), min_size=4, max_size=4).map(
    lambda cuts: dict(zip(Pattern, np.diff([0, *sorted(cuts), 16]) / 16, strict=True))
)


@given(st.lists(st.tuples(classes, sixteenths), min_size=1, max_size=40), levels)
def test_curves_and_squared_error_are_scikit_learns(rows, level):
    pairs = [AnswerPair(0, answer(true), answer(S.A_1, None, shares)) for true, shares in rows]
    result = evaluate(pairs, level).probabilities
    level = Level.PATTERN if level is Level.SECONDARY else level
    true = np.array([[at_level(t, level) == c for c in level.classes] for t, _ in rows])
    score = np.array(
        [
            [sum(v for p, v in shares.items() if at_level(p, level) == c) for c in level.classes]
            for _, shares in rows
        ]
    )
    assert result.mean_squared_error == pytest.approx(metrics.mean_squared_error(true * 1, score))
    assert len(result.curves) == sum(len(set(column)) == 2 for column in true.T)
    for curve in result.curves:
        at = level.classes.index(curve.class_)
        assert curve.auc == pytest.approx(metrics.roc_auc_score(true[:, at], score[:, at]))
        x, y, _ = metrics.roc_curve(true[:, at], score[:, at], drop_intermediate=False)
        points = set(zip(x, y, strict=True))
        assert set(zip(curve.false_rate, curve.true_rate, strict=True)) <= points


@pytest.mark.parametrize(
    ("truth", "predicted", "level", "right"),
    [
        (answer(S.A_3, Pattern.LEFT_LOOP), answer(S.LL_2), Level.SECONDARY, 1),
        (answer(S.A_3, S.LL_1), answer(S.LL_2), Level.SECONDARY, 0),
        (answer(S.A_3, S.LL_1), answer(S.LL_2), Level.PATTERN, 1),
        (answer(S.A_3, Pattern.LEFT_LOOP), answer(S.RL_1), Level.BASIC, 1),
        (answer(S.A_3, Basic.WHORL), answer(Pattern.WHORL), Level.PRIMARY, 1),
        (answer(S.A_3), answer(S.LL_1, Pattern.TENTED_ARCH), Level.PATTERN, 0),
        (answer(S.A_3, S.LL_1), answer(None), Level.PATTERN, 0),
    ],
)
def test_only_the_truths_reference_counts(truth, predicted, level, right):
    result = evaluate([AnswerPair(0, truth, predicted)], level)
    assert (result.accuracy.right, result.accuracy_with_reference.right) == (0, right)


def test_what_cannot_be_compared_is_counted_and_left_out():
    pairs = pairs_of([(None, S.A_1), (Primary.A, S.A_1), (S.A_1, Basic.ARCH), (S.A_1, None)])
    result = evaluate(pairs, Level.PATTERN)
    assert result.left_out == {NO_TRUE_CLASS: 1, COARSE_TRUTH: 1, COARSE_PREDICTION: 1}
    assert (result.n, result.accuracy.value, result.keys_in(None, 5)) == (1, 0, [3])
    assert (finest_level(pairs), finest_level(pairs[:2])) == (Level.BASIC, Level.PRIMARY)


def test_no_prints_give_no_figures():
    result = evaluate([], Level.BASIC)
    assert (result.accuracy.value, result.kappa, result.gap, result.fingers) == (None,) * 4


def test_wilsons_interval():
    assert wilson_interval(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.parametrize("wrong", [0, 30])
def test_copies_of_a_finger_do_not_narrow_the_interval(wrong):
    pairs = [
        AnswerPair(0, answer(S.A_1), answer(S.A_1 if finger >= wrong else None), str(finger))
        for finger in range(100)
    ]
    once, copied, turned = (evaluate(p, Level.BASIC) for p in (pairs, pairs * 8, pairs[::-1] * 8))
    assert (once.fingers, copied.fingers) == (None, 100)
    assert copied.accuracy == turned.accuracy
    assert copied.accuracy.low == pytest.approx(once.accuracy.low, abs=0.02)
    assert copied.accuracy.high == pytest.approx(once.accuracy.high, abs=0.02)


def test_fleiss_kappa_by_hand():
    # Pairs agree in (1 + 1/3 + 1 + 1/3) / 4 = 2/3 of cases, and in 1/2 by chance.
    assert fleiss_kappa(np.array([[3, 0], [2, 1], [0, 3], [1, 2], [1, 0]])) == pytest.approx(1 / 3)
    assert fleiss_kappa(np.array([[2, 0], [3, 0]])) is None


@given(rows, levels)
def test_agreement_of_two_raters(rows, level):
    first, second = ({n: answer(row[side]) for n, row in enumerate(rows)} for side in (0, 1))
    result = agreement(columns_of({"A": first | {-1: answer(S.A_1)}, "B": second, "C": {}}), level)
    a, b = ([str(at_level(row[side], level)) for row in rows] for side in (0, 1))
    with warnings.catch_warnings(action="ignore"):
        cohen = metrics.cohen_kappa_score(a, b)
        pooled = metrics.cohen_kappa_score(a + b, b + a)  # what Fleiss' comes to for two raters
    (pairing,) = result.pairings
    assert pairing.n == result.n == len(rows)
    ours = np.array([pairing.kappa, result.fleiss], float)
    np.testing.assert_allclose(ours, [cohen, pooled], atol=1e-12)


widths = st.none() | st.sampled_from([0.0, 0.762, 1.524]) | st.floats(0, 8)
loops = st.sampled_from([S.LL_1, S.RL_1, None])


@given(st.lists(st.tuples(classes, classes | st.none(), widths, loops), max_size=20), levels)
def test_a_sweep_is_the_rules_run_again(rows, level):
    def run(lower, upper):
        def decide(dx, loop):
            return S.CT_1 if dx is None else loop if dx > upper else S.A_3 if dx < lower else S.A_2

        briefs = {
            n: VerdictSummary(decide(*r[2:]), dx_mm=r[2], if_loop=r[3]) for n, r in enumerate(rows)
        }
        return [AnswerPair(n, answer(*rows[n][:2]), b.answer) for n, b in briefs.items()], briefs

    found = sweeps_of(*run(0.762, 1.524), level, Thresholds())
    assert len(found) == 2 * any(row[2] is not None for row in rows)
    for sweep in found:
        assert sweep.mm[sweep.now] == sweep.now_mm
        for at in (0, 7, 15, sweep.now, sweep.best, -1):
            limits = {"lower": 0.762, "upper": 1.524, sweep.threshold: sweep.mm[at]}
            again = evaluate(run(**limits)[0], level)
            assert sweep.accuracy[at] == again.accuracy.value
            assert sweep.accuracy_with_reference[at] == again.accuracy_with_reference.value
