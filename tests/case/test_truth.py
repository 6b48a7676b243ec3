"""Whose labels make the adjudicated truth, and that nobody is scored against their own."""

import pytest

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.api import ADJUDICATED, Method, Mode, Rater, Role
from fingerclass_gui.domain.cases import VerdictSummary
from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.report.evaluation import OWN_TRUTH
from tests.case.test_comparison import add, judge
from tests.support.cases import label_all

A, B, C, D = (f"Examiner {letter}" for letter in "ABCD")
TRUE = dict.fromkeys(range(1, 26), "left_loop")


def wrong_on(*prints):
    return TRUE | dict.fromkeys(prints, "whorl")


@pytest.fixture
def case(tmp_path):
    """25 left loops. The machine is wrong on prints 5 and 6."""
    with api.Case.create(tmp_path / "a.fpcase") as case:
        add(case, 25)
        judge(
            case,
            {n: VerdictSummary(Secondary.CT_1 if n in (5, 6) else Secondary.LL_1) for n in TRUE},
        )
        yield case


def report_on(case, who):
    side = who if isinstance(who, Method) else Rater(Role.EXAMINER, who)
    return api.compare(case, side, ADJUDICATED)


def score(case, who):
    evaluation = report_on(case, who).evaluation
    return evaluation.accuracy.right, evaluation.n


@pytest.fixture
def settled(case):
    label_all(case, A, TRUE)
    label_all(case, B, wrong_on(1, 2, 3))
    label_all(case, C, TRUE, mode=Mode.ADJUDICATION)
    label_all(case, D, wrong_on(3, 4, 5, 6))
    return case


def test_a_later_examiner_is_scored_on_every_print_and_moves_nothing(settled):
    assert (score(settled, D), score(settled, Method.AUTO)) == ((21, 25), (23, 25))
    report = report_on(settled, Method.AUTO)
    assert report.conflicts == 0
    assert report.notes == (
        f"The truth is made by the agreeing labels of {A} (22), {B} (22).",
        f"Rulings in the truth, made with the opinions in view: {C} (3).",
        f"No part of it is from the labels of {D}.",
    )


def test_figures_that_were_seen_do_not_move_even_with_no_ruling(case):
    label_all(case, A, TRUE)
    label_all(case, B, TRUE)
    before = score(case, Method.AUTO)
    label_all(case, D, wrong_on(5, 6))
    assert (score(case, Method.AUTO), score(case, D)) == (before, (23, 25))


def test_an_examiner_who_began_early_and_finishes_late_moves_nothing(case):
    sitting = api.Sitting(case, api.start_session(case, D, prints=[25]))
    sitting.label(api.Pattern.LEFT_LOOP)
    label_all(case, A, TRUE)
    label_all(case, B, wrong_on(1, 2, 3))
    label_all(case, C, TRUE, mode=Mode.ADJUDICATION)
    label_all(case, D, wrong_on(3, 4, 5, 6))
    assert (score(case, D), score(case, Method.AUTO)) == ((21, 25), (23, 25))


def test_those_who_make_the_truth_are_not_scored_against_it(settled):
    for name in (A, B):
        assert report_on(settled, name).left_out == {OWN_TRUTH: 25}
    examiner = Rater(Role.EXAMINER, A)
    assert api.compare(settled, examiner, examiner).left_out == {OWN_TRUTH: 25}


def test_nobody_is_scored_against_an_import_of_their_own_exported_labels(case, tmp_path):
    label_all(case, A, wrong_on(1))
    (tmp_path / "truth.csv").write_bytes(api.labels_csv(case))
    imported = api.import_labels(case, tmp_path / "truth.csv").rater
    label_all(case, B, TRUE)
    own, other = (api.compare(case, Rater(Role.EXAMINER, name), imported) for name in (A, B))
    assert (own.left_out, other.evaluation.accuracy.right) == ({OWN_TRUTH: 25}, 24)


def test_one_of_three_is_scored_against_the_other_two_errors_and_all(case):
    for name, answers in ((A, TRUE), (B, TRUE), (D, wrong_on(3, 4, 5, 6))):
        label_all(case, name, answers)
    assert (score(case, D), report_on(case, D).conflicts) == ((21, 25), 4)
    label_all(case, C, wrong_on(3, 4), mode=Mode.ADJUDICATION)
    assert score(case, D) == (21, 25)


def test_an_adjudicator_is_not_scored_against_their_own_rulings(settled):
    label_all(settled, C, TRUE)
    report = api.compare(settled, Rater(Role.EXAMINER, C), ADJUDICATED, assisted=True)
    assert (report.evaluation.n, report.left_out) == (22, {OWN_TRUTH: 3})


def test_an_adjudicator_sees_only_the_opinions_that_count(case):
    label_all(case, A, TRUE)
    label_all(case, B, wrong_on(1))
    report_on(case, Method.AUTO)
    label_all(case, D, wrong_on(1, 2))
    sitting = label_all(case, C, TRUE, mode=Mode.ADJUDICATION)
    assert (sitting.total, sitting.label_of(1).opinions) == (1, (A, B))
    assert score(case, D) == (23, 25)


def test_later_examiners_make_the_truth_of_prints_that_have_none(case):
    for names, prints in (((A, B), range(1, 11)), ((C, D), range(11, 26))):
        for name in names:
            sitting = api.Sitting(case, api.start_session(case, name, prints=prints))
            while sitting.current:
                sitting.label(api.Pattern.LEFT_LOOP)
        assert score(case, Method.AUTO)[1] == prints[-1]


def test_the_panel_can_be_named_and_left_to_the_case_again(settled, capsys):
    api.set_panel(settled, [A, B, "examiner  d"])
    assert (score(settled, D), report_on(settled, D).conflicts) == ((21, 25), 3)
    settled.close()
    command = ["case", "panel", str(settled.path)]
    assert [main([*command, *names]) for names in ([A], [A, "Nobody"], ["--first"])] == [1, 1, 0]
    out, errors = capsys.readouterr()
    assert out.splitlines()[1:] == [f"  {A}: 25", f"  {B}: 25", f"  {D}: 0"]
    assert "at least two" in errors
    assert "no labels by Nobody" in errors


def test_an_exported_truth_scores_none_of_those_who_made_it(settled, tmp_path):
    for name in ("adjudicated", A, D):
        (tmp_path / f"{name}.csv").write_bytes(api.label_set_csv(settled, name))
    truth = tmp_path / "adjudicated.csv"
    imported = api.import_labels(settled, truth).rater
    for name, n in ((A, 0), (D, 25)):
        assert api.compare_files(truth, tmp_path / f"{name}.csv").evaluation.n == n
        assert api.compare(settled, Rater(Role.EXAMINER, name), imported).evaluation.n == n
