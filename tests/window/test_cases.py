import shutil

from PySide6.QtWidgets import QMessageBox

from fingerclass_gui import api
from tests.support.cases import make_case

OK = QMessageBox.StandardButton.Ok


def test_corrections_are_on_disk_at_once_and_outlive_the_sources(user, launch, tmp_path):
    user.press("N", "N", "Del", "]", "Ctrl+Z")
    edited = user.cards
    with api.Case(user.case.path, writable=False) as copy:
        assert [entry.kind for entry in copy.history()].count("edit") == 3
    user.answer(tmp_path / "Named")
    user.press("Ctrl+S")
    assert "Named" in user.window.windowTitle()
    assert list((tmp_path / "unnamed").iterdir()) == []
    user.press("Ctrl+Q")
    shutil.rmtree(tmp_path / "prints")
    later = launch(tmp_path / "Named.fpcase")
    assert edited[0] in later.listed[0]
    later.press("J")
    assert later.cards == edited


def test_an_unnamed_case_without_work_leaves_no_copy_of_the_prints(user, tmp_path):
    user.press("Ctrl+Q")
    assert list((tmp_path / "unnamed").iterdir()) == []


def test_naming_never_replaces_another_case(user, tmp_path):
    make_case(tmp_path / "x").close()
    user.answer(tmp_path / "x" / "case.fpcase", OK)
    user.press("Ctrl+S")
    assert "exists already" in user.told[0]
    assert api.verify(tmp_path / "x" / "case.fpcase").originals == 4


def test_a_case_that_cannot_be_opened_says_why_and_the_open_one_stays(user, tmp_path):
    (tmp_path / "bad.fpcase").write_bytes(b"x" * 5000)
    with make_case(tmp_path / "x") as busy:
        for path in (busy.path, tmp_path / "bad.fpcase"):
            user.answer(path, OK)
            user.press("Ctrl+Alt+O")
    assert "another window" in user.told[0]
    assert "not a FingerClass case" in user.told[1]
    assert user.cards == ["LL-1"]


def test_imported_truth_fills_the_matrix_and_a_cell_opens_its_prints(user, tmp_path):
    (tmp_path / "truth.csv").write_text("file,pattern\na,left loop\nb,left loop\nc,whorl\n")
    user.answer(tmp_path / "truth.csv", OK)
    user.press("Ctrl+I")
    assert "Imported 2 labels" in user.told[0]
    assert "row 4" in user.told[0]
    user.press("F4")
    assert "50.0%" in user.words
    user.window.evaluate.prints_chosen.emit([2], "A cell")
    user.wait()
    assert (user.listed, user.cards) == (["b.png: CT-1  Whorl"], ["CT-1"])


def test_verify_reports_the_last_hash(user):
    user.answer(OK)
    user.press("Ctrl+K")
    assert user.case.head.hash in user.told[0]


def test_a_removed_print_comes_back_with_its_file(user, tmp_path):
    user.answer(QMessageBox.StandardButton.Yes)
    user.press("Ctrl+Del")
    assert (len(user.listed), user.cards) == (1, ["CT-1"])
    user.answer(tmp_path / "prints" / "a.png")
    user.press("Ctrl+O")
    assert (len(user.listed), user.cards) == (2, ["LL-1"])
