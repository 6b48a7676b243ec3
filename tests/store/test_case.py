"""The case file: what it keeps, what it refuses, and what it survives."""

import csv
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from fingerclass_gui import __version__, api
from fingerclass_gui.__main__ import main
from fingerclass_gui.store import files
from tests.support import ROOT
from tests.support.cases import TRUE, label_all, make_case
from tests.support.prints import save

posix = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")


@pytest.fixture
def path(tmp_path):
    with make_case(tmp_path) as case:
        label_all(case, "Examiner A", TRUE)
    return case.path


def tamper(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        triggers = connection.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        connection.executescript("".join(f"DROP TRIGGER {name};" for (name,) in triggers) + sql)


def test_the_commands_create_add_import_export_and_verify(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(Path("in/a.png"), "LL-1")
    save(Path("in/=1+1.png"), "CT-1")
    save(Path("more/again.png"), "LL-1")
    Path("more/bad.png").write_text("no")
    Path("truth.csv").write_text("File;Pattern\nagain;Left Loop\n=1+1.png;whorl\nz.png;whorl\n")
    assert main(["case", "create", "c.fpcase", "in"]) == 0
    assert main(["case", "add", "c.fpcase", "more"]) == 1
    out, err = capsys.readouterr()
    assert "Prints added: 0. In c.fpcase: 2." in out
    assert "again.png: The same image as" in err
    shutil.rmtree("in")
    assert main(["case", "import", "c.fpcase", "truth.csv"]) == 1
    assert "row 4" in capsys.readouterr().out
    assert main(["case", "export", "c.fpcase", "--rater", "truth.csv", "--output", "out.csv"]) == 0
    rows = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert sorted(row["pattern"] for row in rows) == ["left_loop", "whorl"]
    assert main(["case", "export", "c.fpcase", "--output", "c.fpcase"]) == 1
    assert main(["case", "create", "c.fpcase"]) == 1
    assert main(["case", "verify", "c.fpcase"]) == 0
    assert "2 originals are intact" in capsys.readouterr().out


def test_it_is_one_file_that_holds_the_originals_and_the_verdicts_with_their_making(path, capsys):
    original = (path.parent / "prints" / "2 LL-1.png").read_bytes()
    assert [p.name for p in path.parent.glob("case*")] == ["case.fpcase"]
    main(["case", "history", str(path)])
    entries = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    verdict = next(e["body"] for e in entries if e["kind"] == "verdict" and e["body"]["print"] == 2)
    assert (verdict["version"], verdict["settings"]["dx_upper_mm"]) == (__version__, 1.524)
    assert {e["who"] for e in entries if e["kind"] == "label"} == {"Examiner A"}
    with api.Case(path) as case:
        assert case.blob(case.prints[2].sha256) == original
        assert json.loads(case.blob(verdict["sha256"]))["secondary"] == "LL-1"


def test_the_history_cannot_be_changed_by_accident(path):
    with closing(sqlite3.connect(path)) as connection:
        for sql in ("DELETE FROM history", "UPDATE history SET who = ''", "DELETE FROM blobs"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                connection.execute(sql)


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("UPDATE history SET body = replace(body, 'whorl', 'left_loop')", "broken at entry"),
        ("UPDATE history SET who = 'Examiner B' WHERE kind = 'label'", "broken at entry"),
        ("DELETE FROM history WHERE seq = 3", "broken at entry 3"),
        ("DELETE FROM history WHERE seq = (SELECT max(seq) FROM history)", "stops short"),
        (
            "UPDATE blobs SET data = x'00' WHERE length(data) > 50000",
            "LL-1.png is missing or altered",
        ),
        ("PRAGMA user_version = 99", "newer FingerClass"),
        ("PRAGMA application_id = 7", "not a FingerClass case"),
    ],
)
def test_verify_names_what_was_changed_and_changes_nothing(path, capsys, sql, words):
    tamper(path, sql)
    before = path.read_bytes()
    assert main(["case", "verify", str(path)]) == 1
    assert words in "".join(capsys.readouterr())
    assert path.read_bytes() == before


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_file_gets_a_sentence_and_is_left_alone(path, seed):
    rng, data = random.Random(seed), bytearray(path.read_bytes())
    if seed % 3:
        start = rng.choice([0, 4096, 8192, rng.randrange(len(data) - 4096)])
        data[start : start + 4096] = rng.randbytes(4096)
    else:
        del data[rng.randrange(len(data)) :]
    path.write_bytes(data)
    try:
        words = str(api.verify(path))
    except api.CaseError as error:
        words = str(error)
    assert any(sign in words for sign in ("damaged", "altered", "not a FingerClass case"))
    assert path.read_bytes() == data


def test_a_second_writer_is_refused_and_a_reader_is_not(path):
    with api.Case(path):
        with pytest.raises(api.CaseError, match="open in another window"):
            api.Case(path)
        assert not api.verify(path).faults
    api.Case(path).close()


def in_child(work):
    """The message of the CaseError that `work` raises in a process of its own."""
    script = "from fingerclass_gui.api import *\nimport os, resource, signal\n"
    # The digest is of the source, which a child that changes its root could no longer read.
    script += (
        f"from fingerclass_gui.provenance import index_digest\nindex_digest()\ntry:\n {work}\n"
    )
    script += "except CaseError as error:\n print(error)"
    run = subprocess.run(
        [sys.executable, "-c", script],
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    return run.stdout + run.stderr


@posix
def test_a_full_disk_is_named_and_loses_nothing(path):
    extra, before = save(path.parent / "extra.png", "A-3"), api.verify(path)
    limit = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({path.stat().st_size},) * 2)"
    words = in_child(f"{limit}; list(add_files(Case({str(path)!r}), {str(extra)!r}))")
    assert "full" in words
    assert api.verify(path) == before


@posix
def test_a_read_only_folder_is_named_and_can_still_be_read(path):
    path.parent.chmod(0o555)
    # Root may write anywhere, so the child gives that up once it is in the folder.
    enter = f"os.chdir({str(path.parent)!r}); os.getuid() or (os.chroot('.'), os.setuid(65534))"
    try:
        words = in_child(
            f"{enter}; print(verify('case.fpcase')); Case('case.fpcase').prints.remove([1])"
        )
    finally:
        path.parent.chmod(0o755)
    assert "intact" in words
    assert "read-only" in words


def test_a_migration_keeps_everything_and_a_copy_of_the_old_file(path, monkeypatch):
    before = api.verify(path)
    monkeypatch.setattr(files, "MIGRATIONS", [*files.MIGRATIONS, "CREATE TABLE later (a)"])
    api.Case(path).close()
    assert api.verify(path) == before
    monkeypatch.undo()
    assert api.verify(path.with_name(f"case.format-{len(files.MIGRATIONS)}.fpcase")) == before


def test_a_failed_migration_changes_nothing(path, monkeypatch):
    before = api.verify(path)
    monkeypatch.setattr(
        files, "MIGRATIONS", [*files.MIGRATIONS, "CREATE TABLE later (a); nonsense"]
    )
    with pytest.raises(api.CaseError):
        api.Case(path)
    monkeypatch.undo()
    assert api.verify(path) == before


KILLER = """
import os, random, signal, sys, time
from pathlib import Path
from fingerclass_gui import api

path, rng, acknowledged = Path(sys.argv[1]), random.Random(0), set()
for _ in range(200):
    hear, tell = os.pipe()
    if not (child := os.fork()):
        case = api.Case(path)
        sitting = api.Sitting(case, case.sessions[1])
        while True:
            sitting.back()
            os.write(tell, sitting.label(api.Pattern.WHORL).id.encode())
    os.close(tell)
    with os.fdopen(hear) as pipe:
        heard = pipe.read(32) if rng.random() < 0.9 else ""  # some die while opening the case
        time.sleep(rng.uniform(0, 0.004))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        heard += pipe.read()
    acknowledged |= {heard[n : n + 32] for n in range(0, len(heard), 32)}
    with api.Case(path, writable=False) as case:
        assert acknowledged <= {stored.label.id for stored in case.labels}
    assert not api.verify(path).faults
print(len(acknowledged))
"""


@posix
def test_200_kills_lose_no_acknowledged_label_and_damage_nothing(path):
    run = subprocess.run(
        [sys.executable, "-c", KILLER, path],
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert run.returncode == 0, run.stderr
    assert int(run.stdout) >= 170
