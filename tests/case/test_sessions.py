"""Labelling sessions, blinding, blind packages and adjudication, through the Python API."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.api import Level, Mode, Pattern, Primary
from fingerclass_gui.case.labelling.adjudication import blind_truth, conflicting_prints
from fingerclass_gui.case.labelling.blinding import (
    hidden_prints,
    identify_examiner,
)
from fingerclass_gui.case.labelling.session import with_suffix
from tests.support.cases import TRUE, label_all, make_case
from tests.support.prints import core, delta

A, B = "Examiner A", "Examiner B"


@pytest.fixture
def case(tmp_path):
    with make_case(tmp_path) as case:
        yield case


def rows(data):
    return list(csv.DictReader(data.decode("utf-8-sig").splitlines()))


def test_the_order_is_shuffled(case):
    assert len({api.start_session(case, f"Examiner {n}").prints for n in range(12)}) > 1


def test_a_session_resumes_where_it_stopped_with_skipped_prints_last(case):
    session = api.start_session(case, A)
    first, second, *rest = session.prints
    sitting = api.Sitting(case, session)
    sitting.label(Pattern.WHORL)
    sitting.skip()
    case.close()
    with api.Case(case.path) as again:
        assert api.start_session(again, " examiner  a ") == session
        resumed = api.Sitting(again, session)
        assert (resumed.done, resumed.upcoming(9)) == (1, [*rest, second])
        resumed.back()
        assert resumed.current == first


def test_undo_is_a_new_entry_and_brings_back_what_stood_before(case):
    sitting = api.Sitting(case, api.start_session(case, A))
    number = sitting.label(Pattern.WHORL).print_id
    sitting.back()
    sitting.label(Pattern.LEFT_LOOP)
    sitting.undo()
    assert (sitting.current, sitting.label_of(number).answer.class_) == (number, "whorl")
    sitting.undo()
    assert (sitting.current, sitting.label_of(number), sitting.done) == (number, None, 0)
    assert [entry.kind for entry in case.history()][-4:] == ["label"] * 2 + ["withdraw"] * 2


def test_prints_are_hidden_from_their_examiner_and_from_the_nameless(case):
    sitting = api.Sitting(case, api.start_session(case, A))
    labelled = sitting.label(Pattern.WHORL).print_id
    assert hidden_prints(case) == {1, 2, 3, 4} - {labelled}
    identify_examiner(case, B)
    assert hidden_prints(case) == set()
    with api.Case(case.path, writable=False) as nameless:
        assert hidden_prints(nameless) == {1, 2, 3, 4} - {labelled}


def test_a_verdict_seen_before_giving_a_name_makes_that_examiners_label_assisted(case):
    case.sightings.see([3])
    for name, expected in ((A, [3]), (B, [])):
        sitting = label_all(case, name, TRUE)
        assert [n for n in TRUE if sitting.label_of(n).assisted] == expected


def test_an_assisted_session_takes_the_doubtful_first(tmp_path):
    with make_case(tmp_path, ["LL-1", "CT-1", "LL-2", "RL-1"]) as case:
        session = api.start_session(case, A, mode=Mode.ASSISTED)
        briefs = [case.verdicts.summary(n, case.settings) for n in session.prints]
        assert briefs == sorted(
            briefs, key=lambda brief: (not brief.needs_review, brief.confidence)
        )
        assert api.Sitting(case, session).label(Pattern.WHORL).assisted


marks = st.lists(
    st.builds(lambda make, x: make(x, 9), st.sampled_from([core, delta]), st.integers(0, 200)),
    max_size=5,
)


@given(st.sampled_from(Primary), marks)
def test_marks_never_change_the_primary_class(primary, marks):
    try:
        assert with_suffix(primary, marks, 0.0508).primary is primary
    except ValueError:
        assert primary is Primary.A or not marks or sum(m.kind == "delta" for m in marks) > 1


@pytest.mark.parametrize(
    ("primary", "marks", "code"),
    [
        ("A", [], "A-1"),
        ("A", [core(0, 0), delta(14, 50)], "A-3"),
        ("A", [core(0, 0), delta(90, 50)], "A-2"),
        ("RL", [core(0, 0), delta(90, 50)], "RL-1"),
        ("LL", [core(0, 0)], "LL-2"),
        ("CT", [core(0, 0), delta(9, 50)], "CT-2"),
    ],
)
def test_marks_give_the_suffix(primary, marks, code):
    assert with_suffix(Primary(primary), marks, 0.0508) == code


def test_a_package_holds_no_names_and_its_labels_merge_back_once(case, tmp_path):
    label_all(case, A, TRUE)
    path = tmp_path / "out.fpcase"
    assert api.export_package(case, path) == 4
    for secret in (A, "LL-1.png", str(tmp_path), "whorl", "login", case.prints[1].sha256):
        assert secret.encode() not in path.read_bytes()
    with api.Case(path) as package:
        pictures = {n: package.blob(one.sha256) for n, one in package.prints.items()}
        images = {n: Image.open(io.BytesIO(data)) for n, data in pictures.items()}
        assert all(set(image.info) == {"dpi"} for image in images.values())
        seen = {n: api.classify(api.Print(np.asarray(i))).pattern for n, i in images.items()}
        with pytest.raises(api.CaseError, match="only be labelled blind"):
            api.start_session(package, B, mode=Mode.ASSISTED)
        sitting = label_all(package, B, seen)
        assert (api.merge_package(case, path), api.merge_package(case, path)) == (4, 0)
        assert {n: a.answer.class_ for n, a in blind_truth(case, Level.PATTERN).items()} == TRUE
        sitting.undo()
    api.merge_package(case, path)
    assert len(blind_truth(case, Level.PATTERN)) == 3


def test_a_package_of_another_case_is_refused(case, tmp_path):
    with make_case(tmp_path / "other") as other:
        api.export_package(other, tmp_path / "out.fpcase")
    with pytest.raises(api.CaseError, match="made from this case"):
        api.merge_package(case, tmp_path / "out.fpcase")


def test_a_merged_label_is_assisted_if_its_examiner_had_seen_the_verdict_here(case, tmp_path):
    identify_examiner(case, B)
    case.sightings.see([2])
    api.export_package(case, path := tmp_path / "out.fpcase")
    with api.Case(path) as package:
        label_all(package, "examiner b", dict.fromkeys(TRUE, "whorl"))
    api.merge_package(case, path)
    assert [row["assisted"] for row in rows(api.label_set_csv(case, B))] == [
        "false",
        "true",
        "false",
        "false",
    ]


def test_adjudication_settles_the_conflicts_and_keeps_every_opinion(case):
    label_all(case, A, TRUE)
    label_all(case, B, TRUE | {1: "tented_arch", 2: "whorl"})
    assert (conflicting_prints(case, Level.PATTERN), conflicting_prints(case, Level.PRIMARY)) == (
        [1, 2],
        [2],
    )
    label_all(case, "Examiner C", TRUE, mode=Mode.ADJUDICATION)
    assert conflicting_prints(case, Level.PATTERN) == []
    assert [row["pattern"] for row in rows(api.label_set_csv(case, "adjudicated"))] == [
        *TRUE.values()
    ]
    assert len(rows(api.labels_csv(case))) == 10


def test_an_assisted_opinion_cannot_take_the_methods_errors_out_of_the_blind_truth(case):
    for name in (A, B):
        label_all(case, name, TRUE | {2: "whorl"})
    label_all(case, "Examiner C", TRUE, mode=Mode.ASSISTED)
    assert conflicting_prints(case, Level.PATTERN) == []
    assert blind_truth(case, Level.PATTERN)[2].answer.class_ == "whorl"


def test_a_ruling_made_after_seeing_the_verdict_is_assisted(case):
    label_all(case, A, TRUE)
    label_all(case, B, TRUE | {1: "whorl", 2: "whorl"})
    identify_examiner(case, "Examiner C")
    case.sightings.see([1])
    label_all(case, "Examiner C", TRUE, mode=Mode.ADJUDICATION)
    assert set(blind_truth(case, Level.PATTERN)) == {2, 3, 4}
    assert set(
        api.compare(case, "auto", api.ADJUDICATED, assisted=True).evaluation.keys_in(None, None)
    ) == set(TRUE)


def test_the_exported_truth_leaves_open_conflicts_out(case):
    label_all(case, A, TRUE)
    label_all(case, B, TRUE | {2: "right_loop"})
    assert [row["level"] for row in rows(api.label_set_csv(case, "adjudicated"))] == ["pattern"] * 3


def test_exported_labels_match_relative_predictions_and_stay_assisted(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    case.sightings.see([1])
    label_all(case, A, TRUE)
    label_all(case, B, TRUE, mode=Mode.ASSISTED)
    assert main(["classify", "prints", "--output", "p.jsonl"]) == 0
    for name, n, title in ((A, 3, "Blind labels"), (B, 4, "Assisted labels only")):
        (tmp_path / "t.csv").write_bytes(api.label_set_csv(case, name))
        report = api.compare_files("t.csv", "p.jsonl")
        assert (report.evaluation.n, report.labels) == (n, title)


def test_a_package_takes_two_prints_with_the_same_pixels(case, tmp_path):
    Image.open(tmp_path / "prints" / "1 A-1.png").save(tmp_path / "again.tif", dpi=(500, 500))
    list(api.add_files(case, tmp_path / "again.tif"))
    assert api.export_package(case, tmp_path / "out.fpcase") == 5
    assert api.verify(tmp_path / "out.fpcase").originals == 5
