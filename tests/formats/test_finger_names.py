"""Whose finger a print is, from its name or a table."""

import pytest

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.search import Finger
from fingerclass_gui.formats.labels.fingers import fingers_by_name, read_fingers


@pytest.mark.parametrize(
    ("files", "finger"),
    [
        (["a/101_1.tif", "b/101_2.tif"], Finger("101", name="101")),
        (["012_3_1.wsq", "012_3_8.wsq"], Finger("012_3", name="012_3")),
        (["f0008_10.png", "s0008_10.png"], Finger("0008", 10)),
    ],
)
def test_names_give_fingers(files, finger):
    assert fingers_by_name(files) == dict.fromkeys(files, finger)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (["thumb.png", "smith_left.png", "_1.png"], "is not a finger"),
        (["db1/101_1.tif", "db1/101_2.tif", "db2/101_1.tif"], "could be two fingers"),
        (["s0001_01.png", "s0001_02.png"], "look like NIST SD4's"),
    ],
)
def test_a_doubtful_name_is_not_guessed_at(files, words):
    assert all(words in answer for answer in fingers_by_name(files).values())


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_a_table_as_spreadsheets_save_it(tmp_path, separator, encoding):
    rows = """Our prints
        File Name,Subject ID,Finger,Position,Index
        a,Müller,,Left index,
        b.png,f7,f7,,
        card.an2,S  2,,,
        slap.png,S3,,11,1
        c.png,S4,,14,
        d.png,S5,,1,
        d.png,S5,,2,
        e.png,S6,,,"""
    (table := tmp_path / "who.csv").write_text(rows.replace(",", separator), encoding)
    files = "in/a.png b.png card.an2 slap.png c.png d.png x/e.png y/e.png z.png"
    found = read_fingers(table, files.split())
    assert found["in/a.png"] == {None: Finger("Müller", 7)}
    assert found["b.png"] == {None: Finger("f7", name="f7")}
    assert found["card.an2"] == {None: Finger("S 2")}
    assert found["slap.png"] == {1: Finger("S3", 1)}
    assert 'row 7: "14" is not a finger' in found["c.png"]
    assert "another finger" in found["d.png"]
    assert "more than one file" in found["x/e.png"]
    assert "no row" in found["z.png"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("file,pattern\na.png,whorl", "No header"),
        ("file,subject\na.png,Smith, J", "more cells in row 2"),
        ('file,subject\na.png,"Smith\nb.png,x', "never closed"),
    ],
)
def test_an_unusable_table_is_refused_whole(tmp_path, text, words):
    (table := tmp_path / "who.csv").write_text(text)
    with pytest.raises(UnreadableError, match=words):
        read_fingers(table, ["a.png"])


def test_spellings_of_a_finger_are_folded_and_doubtful_subjects_refused(tmp_path):
    rows = (
        "a,,1 b,N/A,1 c,S,right-index d,S,Right_Index e,T,2 f,T,02 g,Doe,1 h,doe,1 i,7,1 j,07,1 k"
    )
    (table := tmp_path / "who.csv").write_text("file,subject,finger\n" + rows.replace(" ", "\n"))
    found = read_fingers(table, "abcdefghijk")
    assert all("The subject is blank" in found[file] for file in "abk")
    assert found["c"] == found["d"] == {None: Finger("S", 2)}
    assert found["e"] == found["f"] == {None: Finger("T", name="2")}
    assert all("may be one subject" in found[file] for file in "ghij")
    table.write_text("file,finger\na,F7")
    assert read_fingers(table, "a") == {"a": {None: Finger("F7", name="F7")}}
