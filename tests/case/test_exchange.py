import csv
import io
import json
import uuid

import pytest

from fingerclass_gui.case.labelling.exchange import import_labels, labels_csv
from fingerclass_gui.domain.cases import Cut
from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.labels import CLASS_LEVELS, Answer, Label, Level, Rater, Role
from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.domain.prints import Region
from fingerclass_gui.formats.labels.read import read_labels
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.history import now
from tests.support.cases import record

FIRST, SECOND = Rater(Role.EXAMINER, "Examiner A"), Rater(Role.EXAMINER, "@Examiner B")
WHORL, LEFT = Answer(Level.PATTERN, Pattern.WHORL), Answer(Level.PATTERN, Pattern.LEFT_LOOP)


def add(case, file, *prints):
    record(case, "add", str(prints).encode(), file=file, prints=prints)


@pytest.fixture
def case(tmp_path):
    with Case.create(tmp_path / "case") as case:
        add(case, "x/a.png", 1)
        add(case, "y/copy.png", 1)
        add(case, "=1+1.png", 2)
        add(case, "x/card.tif", 3, 4)
        yield case


@pytest.fixture
def truth(tmp_path):
    def write(data):
        path = tmp_path / "truth.csv"
        path.write_bytes(data if isinstance(data, bytes) else f"file,index,class\n{data}".encode())
        return path

    return write


def give(case, rater, print_id, answer, **more):
    label = Label(uuid.uuid4().hex, now(), print_id, rater, answer, **more)
    case.labels.add(label)
    return label


def standing(case, rater):
    return {n: label.answer for n in case.prints if (label := case.labels.latest(rater, n))}


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_an_import_is_stored_and_reports_each_row_that_it_leaves(case, truth):
    report = import_labels(
        case, truth("copy,,W\ncard,1,left loop\ncard,,left loop\nlost,,W\n=1+1,,spiral\n")
    )
    assert (report.rater, report.imported) == (Rater(Role.IMPORT, "truth.csv"), 2)
    assert sorted(problem.where for problem in report.problems) == ["row 4", "row 5", "row 6"]
    assert str(report).startswith('Imported 2 labels as "truth.csv".\n3 rows not used:\n')
    case.close()
    with Case(case.path) as again:
        assert standing(again, report.rater) == {1: WHORL, 4: LEFT}


def test_two_names_of_one_print_can_conflict(case, truth):
    report = import_labels(case, truth("a,,W\ncopy,,left loop\n"))
    assert (report.imported, len(report.problems)) == (0, 2)


def test_importing_again_changes_only_what_differs(case, truth):
    other = import_labels(case, truth("a,,left loop\n")).rater
    rater = import_labels(case, truth("a,,W\ncard,0,W\ncard,1,W\n"), "Lab").rater
    kept = case.labels.latest(rater, 1)
    report = import_labels(case, truth("a,,W\ncard,0,left loop\n"), "Lab")
    assert (report.imported, report.unchanged, report.withdrawn) == (2, 1, 1)
    assert standing(case, rater) == {1: WHORL, 3: LEFT, 4: WHORL}
    assert case.labels.latest(rater, 1) == kept
    assert standing(case, other) == {1: LEFT}
    head = case.head
    import_labels(case, truth("a,,W\ncard,0,left loop\n"), "Lab")
    assert case.head == head


def test_a_failed_import_changes_nothing(case, truth):
    rater = import_labels(case, truth("a,,W\n")).rater
    with pytest.raises(UnreadableError):
        import_labels(case, truth(b"nothing of use"))
    case.close()
    with Case(case.path, writable=False) as locked:
        with pytest.raises(CaseError):
            import_labels(locked, truth("a,,left loop\n"))
        assert standing(locked, rater) == {1: WHORL}


def test_images_that_were_copied_into_class_folders_are_known_by_their_contents(case, tmp_path):
    (tmp_path / "sorted/whorl").mkdir(parents=True)
    (tmp_path / "sorted/whorl/renamed.png").write_bytes(b"(1,)")
    (tmp_path / "sorted/whorl/a.png").write_bytes(b"another print")
    report = import_labels(case, tmp_path / "sorted")
    assert standing(case, Rater(Role.IMPORT, "sorted")) == {1: WHORL}
    assert [problem.where for problem in report.problems] == ["whorl/a.png"]


def test_an_export_holds_everything_and_no_formula(case):
    marks = (Mark(Kind.CORE, 1.5, 2),)
    label = give(case, SECOND, 2, WHORL, note="=1+1\nü", marks=marks, uncovered=True, finger="-1")
    give(case, FIRST, 1, Answer(Level.PRIMARY, None), reason="Smudged")
    cannot, row = table(labels_csv(case))
    assert (cannot["primary"], cannot["reason"]) == ("cannot classify", "Smudged")
    assert (row["file"], row["rater"], row["note"]) == ("'=1+1.png", "'@Examiner B", "'=1+1\nü")
    assert [row[level] for level in CLASS_LEVELS] == ["", "whorl", "CT", "whorl"]
    assert (row["assisted"], row["uncovered"], row["time"]) == ("false", "true", label.at)
    assert row["sha256"] == case.prints[2].sha256
    assert json.loads(row["marks"]) == [{"kind": "core", "x": 1.5, "y": 2}]


def test_an_export_leaves_out_what_does_not_stand_or_is_not_asked_for(case):
    for print_id in (1, 2, 3):
        give(case, FIRST, print_id, LEFT)
    give(case, FIRST, 1, WHORL)
    give(case, SECOND, 1, LEFT)
    case.labels.withdraw(give(case, FIRST, 4, LEFT).id)
    case.prints.remove([3])
    (row,) = table(labels_csv(case, FIRST, leave_out=[2]))
    assert (row["file"], row["pattern"]) == ("x/a.png", "whorl")


def test_every_answer_reads_back(case, truth):
    classes = [one for level in CLASS_LEVELS for one in level.classes]
    answers = [Answer(level, one) for level in CLASS_LEVELS for one in (*level.classes, None)]
    answers += [Answer(Level.PATTERN, Pattern.WHORL, reference) for reference in classes]
    for number, answer in enumerate(answers, 5):
        add(case, f"+{number}.png", number)
        give(case, FIRST, number, answer, finger=f"={number}")
    rows, problems = read_labels(truth(labels_csv(case, FIRST)))
    assert not problems
    assert [repr(row.answer) for row in rows] == list(map(repr, answers))
    assert (rows[0].file, rows[0].finger) == ("+5.png", "=5")


def test_a_blind_and_an_assisted_label_are_both_exported_and_the_blind_one_reads_back(case, truth):
    fine = Answer(Level.SECONDARY, Secondary.CT_1)
    give(case, FIRST, 1, WHORL)
    give(case, FIRST, 1, LEFT, assisted=True)
    give(case, FIRST, 2, LEFT, assisted=True)
    give(case, FIRST, 4, fine)
    give(case, FIRST, 4, WHORL)
    data = labels_csv(case, FIRST)
    assert [row["assisted"] for row in table(data)] == ["false", "true", "true", "false", "false"]
    report = import_labels(case, truth(data))
    assert standing(case, report.rater) == {1: WHORL, 2: LEFT, 4: fine}
    assert ["set aside" in problem.sentence for problem in report.problems] == [True, True]


def test_an_import_says_how_it_reads_a_label_for_a_mirrored_print(case, truth):
    path = truth("a,,left loop")
    assert "mirrored" not in str(import_labels(case, path))
    case.prints.set_cut(1, Cut(Region(mirrored=True)), "mirror")
    assert "mirrored in this case: 1. Their labels" in str(import_labels(case, path))
