"""A label lands on the right print with the right meaning, through the commands and the API."""

import csv
import hashlib
import io
import json
import shutil
from pathlib import Path

import pytest

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.case.cuts import recut, with_finger
from fingerclass_gui.domain.cases import UNFILED
from fingerclass_gui.domain.errors import NotationError
from fingerclass_gui.formats.labels.fingers import read_fingers
from fingerclass_gui.formats.labels.read import read_labels
from tests.support.cases import record
from tests.support.prints import save

PATTERNS = "left_loop right_loop right_loop plain_arch tented_arch whorl"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, heading, cells):
    """A table for the files a, b, c and so on."""
    rows = (f"{chr(97 + n)},{cell}\n" for n, cell in enumerate(cells.split()))
    Path(name).write_text(f"file,{heading}\n" + "".join(rows))
    return name


def folders(*names):
    for n, name in enumerate(names):
        Path("sorted", name).mkdir(parents=True, exist_ok=True)
        Path("sorted", name, f"{n}.png").write_text(str(n))
    return "sorted"


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@pytest.fixture
def evaluate(capsys):
    def run(truth, predictions, *options):
        call = ["evaluate", "--truth", truth, "--predictions", predictions, "--format", "json"]
        main([*call, *options])
        out, err = capsys.readouterr()
        return json.loads(out) if out else err

    return run


def score(result):
    return result["level"], result["n"], result["accuracy"]


@pytest.mark.parametrize("heading", ["class", "pattern"])
@pytest.mark.parametrize(
    ("cells", "level", "said"),
    [
        ("L L L A A W", "basic", '"L" = any loop'),
        ("R U U A T W", "basic", '"R" = radial loop'),
        ("RL UL UL PA TA PW", "basic", '"RL" = radial loop'),
        ("62 12 7 AA TT PI", "basic", "NCIC"),
        ("L R R A A W", "primary", '"A" = any arch'),
        ("L R R A T W", "pattern", '"R" = right loop'),
        ("LL RL RL A A CT", "primary", '"RL" = right loop'),
    ],
)
def test_right_predictions_are_right_in_every_notation(evaluate, heading, cells, level, said):
    result = evaluate(write("t.csv", heading, cells), write("p.csv", "pattern", PATTERNS))
    assert score(result) == (level, 6, 1)
    assert said in result["notes"][0]


@pytest.mark.parametrize("cells", ["R R A T W", "RL RL A T W", "R R U L W"])
def test_two_readings_that_contradict_each_other_stop_it_and_say_how_to_choose(evaluate, cells):
    truth, other = write("t.csv", "class", cells), write("p.csv", "pattern", "left_loop " * 2)
    assert "--notation patterns for" in evaluate(truth, other)
    assert "--predictions-notation henry for" in evaluate(other, truth)
    assert score(evaluate(truth, other, "--notation", "henry")) == ("basic", 2, 1)
    assert score(evaluate(truth, other, "--notation", "patterns")) == ("pattern", 2, 0)
    assert score(evaluate(other, truth, "--predictions-notation", "henry")) == ("basic", 2, 1)


def test_choosing_the_patterns_makes_a_plain_and_l_left(evaluate):
    truth, other = write("t.csv", "class", "L L L A A W"), write("p.csv", "pattern", PATTERNS)
    assert score(evaluate(truth, other, "--notation", "patterns")) == ("pattern", 6, 0.5)


@pytest.mark.parametrize(
    ("column", "right", "left"),
    [("hand", "R", "Left"), ("position", "2.0", "07"), ("finger", "right_index", "left_thumb")],
)
def test_a_hand_on_either_side_makes_ulnar_and_radial_left_and_right(evaluate, column, right, left):
    hands, loops = (
        [right, right, left, left],
        ["right_loop", "left_loop", "left_loop", "right_loop"],
    )

    def with_hands(classes):
        return " ".join(map(",".join, zip(classes, hands, strict=True)))

    bare, slants = write("t.csv", "class", "U R U R"), write("p.csv", "pattern", " ".join(loops))
    truth = write("th.csv", f"class,{column}", with_hands("URUR"))
    assert score(evaluate(truth, slants)) == score(evaluate(slants, truth)) == ("pattern", 4, 1)
    placed = write("ph.csv", f"pattern,{column}", with_hands(loops))
    assert score(evaluate(bare, placed)) == score(evaluate(placed, bare)) == ("pattern", 4, 1)
    assert "unknown hand" in evaluate(bare, slants)["notes"][-1]


@pytest.mark.parametrize(
    ("heading", "cells"), [("position,impression", "2,24.0"), ("finger", "2"), ("position", "0")]
)
def test_a_possible_mirror_image_or_a_bare_finger_number_tells_no_slant(heading, cells):
    (row,), _ = read_labels(write("t.csv", f"class,{heading}", f"ulnar,{cells}"))
    assert row.answer.class_ == "loop"


def test_ncic_codes_give_their_details():
    rows, _ = read_labels(write("t.csv", "NCIC,position", "62,2 07,7 dM,3 SR,4"))
    assert [(row.answer.class_, [*filter(None, row.answer.details.values())]) for row in rows] == [
        ("left_loop", [12]),
        ("left_loop", [7]),
        ("whorl", ["DL", "M"]),
        (None, []),
    ]


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        ("class1_arc class2_whorl class3_loop", "arch whorl loop"),
        ("A W DW PE UL RL", "A CT CT CT loop loop"),
        ("A LL RL CT", "A LL RL CT"),
        ("0_arch 1_left_loop 3_tented_arch Whirls", "plain_arch left_loop tented_arch whorl"),
        ("left/ulnar right/ulnar right/whorl", "left_loop right_loop whorl"),
        ("Left_Hand/RL Right_Hand/UL", "right_loop right_loop"),
        ("loop/left loop/right whorl", "left_loop right_loop whorl"),
        ("01/whorl 02/arch_images", "CT A"),
    ],
)
def test_class_folders_are_read_together(names, classes):
    rows, problems = read_labels(folders(*names.split()))
    rows.sort(key=lambda row: Path(row.file).name)
    assert ([row.answer.class_ for row in rows], problems) == (classes.split(), [])


def test_a_folder_rl_with_neither_ll_nor_ul_beside_it_is_asked_about():
    with pytest.raises(NotationError, match="radial loop"):
        read_labels(folders("A", "RL", "W"))


@pytest.mark.parametrize(
    ("name", "level", "count"),
    [("01", "basic", 3), ("02", "basic", 6), ("04", "pattern", 5), ("05", "pattern", 5)],
)
def test_every_print_in_real_class_folders_is_counted(shared, evaluate, name, level, count):
    folder = shared / "failing/class-folders" / name
    Path("flat").mkdir()
    for image in folder.glob("*/*"):
        shutil.copy(image, "flat")
    main(["classify", "flat", "--format", "csv", "--output", "p.csv"])
    assert score(evaluate(str(folder), "p.csv"))[:2] == (level, count)
    with api.Case.create("c.fpcase") as case:
        list(api.add_files(case, folder))
        report = api.import_labels(case, folder)
        evaluation = api.compare(case, api.Method.AUTO, report.rater).evaluation
        assert (evaluation.level, evaluation.n) == (level, len(case.prints))


def add(case, file, contents, *prints):
    record(case, "add", contents, file=file, prints=prints)


def test_an_export_follows_its_images_and_not_their_names():
    with api.Case.create("first.fpcase") as case:
        add(case, "x/a.png", b"one", 1)
        add(case, "x/card.tif", b"card", 2, 3)
        Path("t.csv").write_text("file,index,class\na,0,whorl\ncard,0,LL\ncard,1,RL\n")
        api.import_labels(case, "t.csv")
        Path("out.csv").write_bytes(api.labels_csv(case))
    with api.Case.create("second.fpcase") as case:
        add(case, "x/a.png", b"another", 1)
        add(case, "x/card.tif", b"another card", 2, 3)
        add(case, "y/renamed.tif", b"card", 4, 5)
        report = api.import_labels(case, "out.csv")
        given = {one.label.print_id: one.label for one in case.labels.by(report.rater)}
    assert {n: one.answer.class_ for n, one in given.items()} == {4: "left_loop", 5: "right_loop"}
    assert "a different image" in report.problems[0].sentence


def test_evaluate_and_enrolment_follow_the_images_too(evaluate):
    for name in "abc":
        Path(name).write_text(name)
    shutil.copy("c", "d")
    hashes = f"whorl,{sha256('b')},x whorl,{'0' * 64},y arch,{sha256('c')},z"
    truth = write("t.csv", "basic,sha256,finger", hashes)
    result = evaluate(truth, write("p.csv", "basic", "loop whorl arch loop"))
    assert (*score(result), result["left_out"]["with no prediction"]) == ("basic", 2, 1, 1)
    found = read_fingers(Path(truth), ["a", "b"])
    assert ("no row" in found["a"], found["b"][None].name) == (True, "x")


def test_a_prints_own_position_in_a_case_gives_the_hand():
    save(Path("a.png").absolute(), "LL-1")
    save(Path("b.png").absolute(), "RL-1")
    with api.Case.create("c.fpcase") as case:
        list(api.add_files(case, ["a.png", "b.png"]))
        recut(case, "finger", {1: with_finger(case, 1, 7, UNFILED)})
        report = api.import_labels(case, write("t.csv", "class", "U U"))
        exported = csv.DictReader(io.StringIO(api.labels_csv(case).decode("utf-8-sig")))
    assert [(row["pattern"], row["basic"]) for row in exported] == [
        ("left_loop", "loop"),
        ("", "loop"),
    ]
    assert "unknown hand, counted only as loops: 1" in str(report)


def test_import_stops_at_two_readings_and_takes_the_chosen_one(capsys):
    save(Path("a.png").absolute(), "LL-1")
    main(["case", "create", "c.fpcase", "a.png"])
    call = ["case", "import", "c.fpcase", write("t.csv", "class", "R")]
    assert main(call) == 1
    assert "--notation henry" in capsys.readouterr().err
    assert main([*call, "--notation", "henry"]) == 0
    assert '"R" = radial loop' in capsys.readouterr().out


def test_training_reads_folders_as_the_other_commands_do():
    folder = folders("A", "RL", "W")
    with pytest.raises(api.NotationError):
        api.syllabus_of_folder(folder)
    examples = api.syllabus_of_folder(folder, notation="patterns").examples
    assert [one.pattern for one in examples] == ["plain_arch", "right_loop", "whorl"]


def test_folders_may_say_class_before_the_name(tmp_path):
    for name in ("Class_A", "Class_L", "class_W"):
        save(tmp_path / name / "a.png", "A-1")
    rows, problems = read_labels(tmp_path)
    assert [row.answer.at(api.Level.BASIC) for row in rows] == ["arch", "loop", "whorl"]
    assert not problems
