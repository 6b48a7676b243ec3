"""Folders as users have them: with other files, links, great depth and names in old encodings."""

import os
import sys
from pathlib import Path

import pytest

from fingerclass_gui.__main__ import main
from fingerclass_gui.formats.folders import files_below, find_files, passed_over
from tests.support.prints import save

posix = pytest.mark.skipif(sys.platform == "win32", reason="links need rights on Windows")
linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such paths")
TOLD = "Passed over 4 files that FingerClass does not read as prints: 2 PDF, 1 RAW, 1 XML."


def run(*words):
    return main(list(map(str, words)))


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text")


def found(root, *names, **options):
    files = find_files([root / name for name in names], **options)
    return [Path(file).relative_to(root).as_posix() for file in files]


@pytest.fixture
def mixed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, kind in (("1_1", "LL-1"), ("1_2", "CT-1"), ("2_1", "RL-1")):
        save(tmp_path / "in" / "whorl" / f"{name}.png", kind)
    touch(tmp_path / "in", "a.pdf", "below/b.PDF", "c.xml", "d.raw", ".DS_Store", "._1_1.png")


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("classify in --jobs 1", 0),
        ("classify in --jobs 1 --output in/rows.csv", 0),
        ("case create c.fpcase in", 0),
        ("report in --output out.pdf", 0),
        ("search enrol g.fpgallery in --from-names --jobs 1", 0),
        ("search compare in --jobs 1", 0),
        ("search evaluate in --enrol 1 --jobs 1", 0),
        ("train in --output m.fcmodel", 1),
    ],
)
def test_each_command_counts_what_it_passed_over(mixed, capsys, command, status):
    assert run(*command.split()) == status
    out, err = capsys.readouterr()
    assert err.count(TOLD) == 1
    assert "Passed over" not in out


def test_hidden_and_nameless_kinds_are_counted_and_many_kinds_are_cut_short(tmp_path):
    touch(tmp_path, ".a.png", ".b.png", "c", "d", *(f"e.k{n}" for n in range(9)))
    (told,) = passed_over([tmp_path])
    assert "13 files" in told
    assert ": 2 hidden, 2 with no ending, 1 K0" in told
    assert told.endswith("1 K5, 3 of other kinds.")


@posix
@pytest.mark.parametrize("ordered", [True, False])
def test_folders_that_link_to_each_other_give_each_file_once_in_its_own_place(tmp_path, ordered):
    touch(tmp_path, *(f"all/{name}/{name}.png" for name in "abc"))
    for here in "abc":
        for there in "abc":
            (tmp_path / "all" / here / f"to-{there}").symlink_to(f"../{there}")
    own = ["all/a/a.png", "all/b/b.png", "all/c/c.png"]
    assert sorted(found(tmp_path, "all", ordered=ordered)) == own
    assert found(tmp_path, "all/a", "all/b", "all/c", ordered=ordered) == own
    names = sorted(Path(file).name for file in found(tmp_path, "all/a", ordered=ordered))
    assert names == ["a.png", "b.png", "c.png"]


@posix
def test_a_link_is_followed_to_what_is_not_walked_otherwise(tmp_path):
    touch(tmp_path, "in/.store/a.png", "out/b.png")
    for name, target in (("1", ".store"), ("2", "../out"), ("3", "../out"), ("4", "4")):
        (tmp_path / "in" / name).symlink_to(target)
    assert found(tmp_path, "in") == ["in/1/a.png", "in/2/b.png"]


@linux
def test_a_folder_1100_deep_is_walked(tmp_path, capsys):
    folders = [tmp_path]
    for _ in range(1100):
        folders.append(folders[-1] / "d")
        folders[-1].mkdir()
    image = save(tmp_path / "a.png", "LL-1").rename(folders[-1] / "a.png")
    try:
        assert list(files_below(tmp_path)) == [str(image)]
        assert list(find_files(tmp_path, ordered=False)) == [str(image)]
        assert run("classify", tmp_path, "--jobs", 1) == 0
        assert "LL-1" in capsys.readouterr().out
    finally:  # pytest's own clearing up is recursive
        image.unlink()
        for folder in reversed(folders[1:]):
            folder.rmdir()


@linux
def test_names_that_are_not_utf8_serve_for_inputs_outputs_cases_and_galleries(tmp_path):
    odd = os.fsdecode(b"caf\xe9")
    image = save(tmp_path / odd / f"{odd}1_1.png", "LL-1")
    case, gallery = image.with_suffix(".fpcase"), image.with_suffix(".fpgallery")
    assert run("case", "create", case, image) == 0
    assert run("search", "enrol", gallery, image, "--from-names", "--jobs", 1) == 0
    for ending, *words in (
        (".csv", "classify", image),
        (".pdf", "report", case),
        (".an2", "report", image),
        (".labels.csv", "case", "export", case),
        (".found.csv", "search", "query", gallery, image),
    ):
        assert run(*words, "--output", image.with_suffix(ending)) == 0
        assert image.with_suffix(ending).stat().st_size


@linux
def test_a_name_that_is_not_utf8_finds_its_prediction(tmp_path):
    save(tmp_path / "in" / "whorl" / os.fsdecode(b"caf\xe9.png"), "CT-1")
    assert run("classify", tmp_path / "in", "--output", rows := tmp_path / "rows.csv") == 0
    assert run("evaluate", "--truth", tmp_path / "in", "--predictions", rows) == 0
