"""The window asks what ambiguous codes mean, and imports nothing until it is told."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from tests.support.cases import every_label


def choose(notation):
    def reply(dialog):
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        assert dialog.isVisible()
        choice = dialog.choices[notation]
        QTest.mouseClick(choice, Qt.MouseButton.LeftButton, pos=QPoint(8, choice.height() // 2))
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    return reply


@pytest.mark.parametrize(
    ("code", "notation", "class_"),
    [
        ("L", "basic", "loop"),
        ("L", "patterns", "left_loop"),
        ("R", "patterns", "right_loop"),
        ("R", "henry", "loop"),
    ],
)
def test_the_answer_settles_the_codes(user, tmp_path, code, notation, class_):
    (tmp_path / "truth.csv").write_text(f"file,class\na,{code}\nb,W\n")
    user.answer(tmp_path / "truth.csv", choose(notation), QMessageBox.StandardButton.Ok)
    user.press("Ctrl+I")
    given = every_label(user.case)
    assert [label.answer.class_ for label in given] == [class_, "whorl"]
    assert f'"{code}" = ' in user.told[0]


def test_cancelling_imports_nothing(user, tmp_path):
    (tmp_path / "truth.csv").write_text("file,class\na,R\n")
    user.answer(tmp_path / "truth.csv", lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Escape))
    user.press("Ctrl+I")
    assert not every_label(user.case)
