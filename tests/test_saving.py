"""Every file is written whole or not at all, and is never less private than it was."""

import os
import signal
import stat
import subprocess
import sys
import tempfile
import threading
import time

import pytest

from fingerclass_gui import saving

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")


@pytest.fixture(params=["unnamed", "named"])
def folder(request, tmp_path, monkeypatch):
    """On a disk that has unnamed files, and on one that has none."""
    if request.param == "named":
        monkeypatch.setattr(saving, "_open_unnamed", lambda *_: None)
    before = os.umask(0o022)
    yield tmp_path
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def old_file(path, bits=0o644):
    path.write_bytes(b"old")
    path.chmod(bits)
    return path


def test_a_failure_leaves_the_old_file_and_nothing_else(folder):
    path = old_file(folder / "a")
    with pytest.raises(KeyError), saving.writing(path) as file:
        raise KeyError(file.write(b"new"))
    assert path.read_bytes() == b"old"
    assert list(folder.iterdir()) == [path]


@pytest.mark.parametrize("bits", [0o600, 0o640, 0o666])
def test_a_replaced_file_keeps_its_mode_from_the_first_byte(folder, bits):
    path = old_file(folder / "a", bits)
    with saving.writing(path) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == bits
        file.write(b"new")
    assert (path.read_bytes(), mode(path), list(folder.iterdir())) == (b"new", bits, [path])


def test_a_replaced_file_keeps_its_owner(folder):
    if os.getuid():
        pytest.skip("only an administrator can give a file away")
    os.chown(path := old_file(folder / "a"), 1234, 5678)
    saving.save_bytes(path, b"new")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_a_group_that_cannot_be_kept_gains_nothing(folder, monkeypatch):
    if os.getuid():
        pytest.skip("only an administrator can give a file away")
    os.chown(path := old_file(folder / "a", 0o660), -1, 5678)
    monkeypatch.setattr(os, "fchown", lambda *_: None)
    saving.save_bytes(path, b"new")
    assert mode(path) == 0o600


def test_a_write_protected_file_is_refused(folder):
    path = old_file(folder / "a", 0o444)
    for write in (lambda: saving.save_bytes(path, b"new"), lambda: saving.open_in_place(path)):
        with pytest.raises(PermissionError, match="write-protected"):
            write()
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize("name", ["a", "n" * 255])
def test_a_built_file_has_the_mode_of_any_new_file(folder, name):
    with saving.building(path := folder / name) as draft:
        draft.write_bytes(b"new")
        assert mode(draft.parents[1]) == 0o700
    assert (path.read_bytes(), mode(path), list(folder.iterdir())) == (b"new", 0o644, [path])
    assert not draft.parents[1].exists()


def test_a_name_taken_meanwhile_is_not_replaced(folder):
    with pytest.raises(FileExistsError), saving.writing(folder / "a", replace=False):
        path = old_file(folder / "a")
    assert path.read_bytes() == b"old"
    assert list(folder.iterdir()) == [path]


def test_a_link_is_followed_and_kept(folder):
    (link := folder / "link").symlink_to(path := old_file(folder / "a", 0o600))
    saving.save_bytes(link, b"new")
    assert link.is_symlink()
    assert (path.read_bytes(), mode(path)) == (b"new", 0o600)


def test_the_next_save_removes_a_draft_that_was_left(folder):
    old_file(folder / f"a{saving.DRAFT_SUFFIX}")
    saving.save_bytes(folder / "a", b"new")
    assert list(folder.iterdir()) == [folder / "a"]


def test_a_pipe_and_an_open_file_are_written_to_directly(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=saving.save_bytes, args=(pipe, b"new"))
    writer.start()
    assert pipe.read_bytes() == b"new"
    writer.join()
    with old_file(path := tmp_path / "a").open("ab") as file:
        saving.save_bytes(tmp_path / f"/dev/fd/{file.fileno()}", b"new")
    assert path.read_bytes() == b"oldnew"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has unnamed files")
def test_a_killed_process_leaves_nothing_anywhere(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    (out := tmp_path / "out").mkdir()
    code = """
import os, pathlib, sys
from fingerclass_gui import saving
with saving.building(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("private")
    os.killpg(0, 9)
"""
    done = subprocess.run(
        [sys.executable, "-c", code, out / "a"],
        env=os.environ | {"TMPDIR": str(temporary)},
        start_new_session=True,
        check=False,
    )
    assert done.returncode == -signal.SIGKILL
    assert not any(out.iterdir())
    for _ in range(600):
        if any(temporary.iterdir()):
            time.sleep(0.1)
    assert not any(temporary.iterdir())


def test_scratch_left_by_a_power_cut_is_cleared_and_scratch_in_use_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (left := tmp_path / "fingerclass-scratch-old" / "files").mkdir(parents=True)
    old_file(left / "a")
    with saving.scratch_folder() as first, saving.scratch_folder():
        assert first.exists()
        assert not left.parent.exists()
    assert not any(tmp_path.iterdir())
