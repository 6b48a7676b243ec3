"""Subclasses, ridge counts and tracings in label files, in cases and on the command line."""

import csv
import json
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.api import Level, Rater, Role
from fingerclass_gui.case import comparison
from fingerclass_gui.case.comparison import ComparisonRequest, run_comparison
from fingerclass_gui.case.cuts import recut, with_region
from fingerclass_gui.case.labelling.conclusions import conclusion
from fingerclass_gui.formats.labels.read import read_labels
from tests.case.test_comparison import add
from tests.support.cases import every_label, make_case

SUBCLASS, COUNT, TRACING = Level.SUBCLASS, Level.RIDGE_COUNT, Level.TRACING
A, B = "Examiner A", "Examiner B"
TRUTH = """file,pattern,subclass,ridge_count,tracing
a,left loop,,10,
b,left loop,,12,
c,right loop,,15,
d,right loop,,20,
e,left loop,,8,
f,left loop,,can't be told,
g,whorl,DL,,I
h,whorl,PW,,O
i,whorl,,,
j,plain arch,PA,,
"""
PREDICTED = {
    "a": ("left_loop", None, 10, None),
    "b": ("left_loop", None, 13, None),
    "c": ("right_loop", None, 13, None),
    "d": ("right_loop", None, None, None),
    "e": ("whorl", "CP", None, "M"),
    "f": ("left_loop", None, 4, None),
    "g": ("whorl", "DL", None, None),
    "h": ("whorl", "CP", None, "O"),
    "i": ("whorl", "PW", None, "O"),
    "j": ("plain_arch", "PA", None, None),
}


@pytest.fixture
def write(tmp_path):
    def write(text, name="labels.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def case(tmp_path):
    with api.Case.create(tmp_path / "a.case") as case:
        add(case, 2)
        yield case


@pytest.fixture
def evaluate(write, capsys):
    keys = ("pattern", "subclass", "ridge_count", "tracing")
    records = (
        {"file": f"{name}.png", "status": "classified", **dict(zip(keys, said, strict=True))}
        for name, said in PREDICTED.items()
    )
    files = ["--truth", str(write(TRUTH)), "--predictions"]
    files.append(str(write("\n".join(map(json.dumps, records)), "results.jsonl")))

    def run(level, *more):
        assert main(["evaluate", *files, "--level", level, *more]) == 0
        return capsys.readouterr().out

    return run


def label(case, name, answers, level=Level.FBI):
    sitting = api.Sitting(case, api.start_session(case, name, level))
    while sitting.current:
        class_, more = answers[sitting.current]
        sitting.label(class_, **more)


def test_counts_are_exact_near_or_wrong_and_a_missing_one_is_wrong(evaluate):
    result = json.loads(evaluate("ridge-count", "--format", "json"))
    counts = result["counts"]
    assert (result["n"], result["accuracy"], counts["within_1"], counts["within_2"]) == (
        (5, 0.2, 0.4, 0.6)
    )
    assert (counts["both"], counts["mean_absolute_difference"]) == (3, 1)
    assert counts["mean_difference"] == pytest.approx(-1 / 3)
    assert result["classes"] == ["8", "10", "12", "13", "15", "20", "none"]
    assert result["kappa"] == pytest.approx((1 / 5 - 1 / 25) / (1 - 1 / 25))
    assert counts["bands"]["matrix"][3] == [0, 0, 0, 1, 1, 0, 0, 0, 0, 0]
    assert result["left_out"] == {
        "whose true ridge count can’t be told": 1,
        "of a pattern that has no ridge count": 4,
    }


def test_only_prints_whose_truth_has_the_detail_count(evaluate):
    tracing = json.loads(evaluate("tracing", "--format", "json"))
    assert tracing["classes"] == ["I", "M", "O", "none"]
    assert tracing["matrix"] == [[0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]
    assert tracing["left_out"]["with no tracing in the truth"] == 1
    subclass = json.loads(evaluate("subclass", "--format", "json"))
    assert (subclass["n"], subclass["accuracy"]) == (3, 2 / 3)
    assert "CP Central pocket loop whorl" in evaluate("subclass")


def test_counts_are_exported(evaluate, tmp_path):
    for ending in ("xlsx", "csv", "pdf"):
        evaluate("ridge_count", "--output", str(tmp_path / f"out.{ending}"))
    figures = {row[0]: row[1] for row in load_workbook(tmp_path / "out.xlsx")["Figures"].values}
    assert (figures["Exact"], figures["Within 2"]) == (0.2, 0.6)
    assert "10–12 ridges,0,0,0,1,1,0,0,0,0,0,2" in (tmp_path / "out.csv").read_text("utf-8-sig")


def test_an_empty_cell_among_predictions_is_wrong_but_no_column_is_no_prediction(write):
    truth = write("file,ridge count\na,3\nb,4")
    some = write("file,pattern,ridge count\na,L,3\nb,L,", "some.csv")
    assert api.compare_files(truth, some, COUNT).evaluation.accuracy.value == 0.5
    report = api.compare_files(truth, write("file,pattern\na,L\nb,L", "none.csv"), COUNT)
    assert report.left_out == {"with no ridge count among the predictions": 2}


@pytest.mark.parametrize(
    ("table", "class_", "level", "detail"),
    [
        ("Whorl type\nCentral Pocket", "whorl", SUBCLASS, "CP"),
        ("Sub-class\nd", "whorl", SUBCLASS, "DL"),
        ("subclass\nulnar loop", "loop", SUBCLASS, None),
        ("pattern\ndouble loop whorl", "whorl", SUBCLASS, "DL"),
        ("primary,subclass\nA,plain", "plain_arch", SUBCLASS, "PA"),
        ("pattern,subclass\nwhorl,Plain", "whorl", SUBCLASS, "PW"),
        ("secondary,subclass\nCT-2,AW Accidental whorl", "CT-2", SUBCLASS, "AW"),
        ("Ridge Count\n07", "loop", COUNT, 7),
        ('pattern,RC\nLL,"12,0"', "left_loop", COUNT, 12),
        ("pattern,ridge_count\nR,9 ridges", "right_loop", COUNT, 9),
        ("pattern,ridge_count\nR,?", "right_loop", COUNT, None),
        ("Tracing\nMeet", "whorl", TRACING, "M"),
        ("pattern,whorl tracing\nW,O (outer)", "whorl", TRACING, "O"),
    ],
)
def test_spellings(write, table, class_, level, detail):
    (row,), _ = read_labels(write("file," + table.replace("\n", "\na,")))
    assert (row.answer.class_, row.answer.details[level], row.unread) == (class_, detail, ())


@pytest.mark.parametrize("cells", ["R,12-14,", "R,-3,", "R,62,", "R,7.5,", "W,14,", "W,,0", "R,,I"])
def test_a_bad_detail_is_reported_and_its_row_keeps_its_class(case, write, cells):
    report = api.import_labels(case, write(f"file,pattern,ridge_count,tracing\n1,{cells}"))
    assert "1 cell not used" in str(report)
    answer = case.labels.latest(report.rater, 1).answer
    assert (report.imported, answer.level, answer.details) == (1, Level.PATTERN, {})


def test_a_subclass_of_another_pattern_spoils_its_row(write):
    rows, (problem,) = read_labels(write("file,pattern,subclass\na,left loop,DL"))
    assert (rows, "contradict" in problem.sentence) == ([], True)


def test_importing_one_kind_keeps_the_other(case, write):
    api.import_labels(case, write("file,secondary,reference,finger\n1,LL-1,T,x\n2,CT-1,,"))
    report = api.import_labels(case, write("file,ridge_count\n1,5\n2,9"))
    assert "does not go with" in report.problems[0].sentence
    kept = case.labels.latest(report.rater, 1)
    assert (kept.answer.class_, kept.answer.reference, kept.finger) == ("LL-1", "tented_arch", "x")
    api.import_labels(case, write("file,secondary\n1,LL-2"))
    answer = case.labels.latest(report.rater, 1).answer
    assert (answer.class_, answer.at(COUNT)) == ("LL-2", 5)


def test_an_export_reads_back_with_the_details_of_an_earlier_label(case, tmp_path):
    answers = {1: ("DL", {"tracing": "M"}), 2: ("left_loop", {})}
    label(case, A, answers)
    label(case, A, {1: ("CT-1", {}), 2: ("LL-2", {})}, Level.SECONDARY)
    label(case, B, answers | {1: ("DL", {"tracing": "I"})})
    (path := tmp_path / "out.csv").write_bytes(api.label_set_csv(case, A))
    whorl, loop = (row.answer for row in read_labels(path)[0])
    assert (whorl.class_, whorl.at(SUBCLASS), whorl.at(TRACING)) == ("CT-1", "DL", "M")
    assert (loop.class_, loop.gives(COUNT), loop.at(COUNT)) == ("LL-2", True, None)
    settled = csv.DictReader(api.label_set_csv(case, "adjudicated").decode("utf-8-sig").split("\n"))
    assert [(row["subclass"], row["tracing"]) for row in settled] == [("DL", ""), ("", "")]
    report = api.compare(case, Rater(Role.EXAMINER, A), api.ADJUDICATED, TRACING)
    assert (report.conflicts, report.agreement.n) == (1, 1)


def test_details_come_back_in_a_blind_package(tmp_path):
    with make_case(tmp_path, ["LL-1"]) as case:
        api.export_package(case, tmp_path / "p.fpcase")
        with api.Case(tmp_path / "p.fpcase") as package:
            label(package, B, {1: ("left_loop", {"ridge_count": 11})}, COUNT)
        api.merge_package(case, tmp_path / "p.fpcase")
        assert conclusion(case, 1).ridge_count == 11


def test_a_finger_keeps_its_name_in_a_mirror_but_not_when_its_box_moves(tmp_path, write):
    with make_case(tmp_path, ["LL-1"]) as case:
        api.import_labels(case, write("file,pattern,finger\n1 LL-1,L,thumb"))
        whole = case.prints[1].cut.region
        corner = replace(whole, box=api.Box(100, 100, 150, 150))
        for region, named in [
            (replace(whole, mirrored=True), {1: "thumb"}),
            (corner, {}),
            (replace(corner, mirrored=True), {}),
            (whole, {1: "thumb"}),
        ]:
            recut(case, "Move", {1: with_region(case, 1, region)})
            assert comparison.finger_names(case) == named


def test_a_snapshot_does_not_change_with_its_case(case):
    for name in (A, B):
        label(case, name, dict.fromkeys((1, 2), ("PW", {})))
    still, wishes = (
        case.snapshot(),
        ComparisonRequest(*(Rater(Role.EXAMINER, n) for n in (A, B)), SUBCLASS),
    )
    case.labels.withdraw(every_label(case)[0].id)
    case.prints.remove([1, 2])
    assert run_comparison(still, wishes).comparison.report.evaluation.n == 2
    assert run_comparison(case, wishes).comparison is None
