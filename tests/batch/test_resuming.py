"""An interrupted `classify --output` is finished by the same command."""

import csv
import os
import shutil
import signal
from functools import partial
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fingerclass_gui import provenance
from fingerclass_gui.__main__ import main
from fingerclass_gui.batch.classify import classify_to
from tests.support.batches import blank, lines_in, start, until

NAMES = ["1.png", "2.tif", "3.png", "4,\n.png" if os.name != "nt" else "4,.png", "5.tif", "6.png"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        blank(Path("in", name), pages=3 if name.endswith(".tif") else 1)
    Path("in/3.png").write_text("not an image")


def interrupt(output, after=4, paths=("in",)):
    def progress(totals, _):
        if totals.files == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        classify_to(paths, output, progress=progress)
    return Path(output)


def fresh(suffix, *words):
    main(["classify", *(words or ["in"]), "--output", f"fresh{suffix}"])
    return Path(f"fresh{suffix}").read_bytes()


def files_in(output):
    with Path(output).open(newline="") as stream:
        return [Path(row["file"]).name for row in csv.DictReader(stream) if row["index"] == "0"]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".txt"])
def test_only_the_rest_is_done_and_an_earlier_error_still_counts(suffix, capsys):
    output = interrupt(f"out{suffix}")
    assert main(["classify", "in", "--output", output.name]) == 1
    err = capsys.readouterr().err
    assert "Files already done: 4." in err
    assert "3.png" not in err
    assert sorted(path.name for path in Path().iterdir()) == ["in", output.name]
    assert output.read_bytes() == fresh(suffix)


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(cuts=st.tuples(*[st.integers(0, 120)] * 2), tail=st.sampled_from([b"", b"\0" * 9, b'{"f\n']))
def test_either_file_may_be_torn_anywhere(suffix, cuts, tail):
    output = interrupt(f"out{suffix}", after=5)
    for path, percent in zip((output, Path(f"{output}.fcresume")), cuts, strict=True):
        data = path.read_bytes()
        path.write_bytes(data[: len(data) * percent // 100] + tail)
    classify_to("in", output)
    assert output.read_bytes() == fresh(suffix)


def test_a_file_cut_between_its_prints_is_done_again():
    output = interrupt("out.jsonl", after=2)
    output.write_bytes(b"".join(output.read_bytes().splitlines(keepends=True)[:-1]))
    assert classify_to("in", output).resumed == 1
    assert output.read_bytes() == fresh(".jsonl")


def test_files_may_be_added_removed_and_changed_in_between(capsys):
    interrupt("out.csv")
    blank(Path("in/0.png"))
    blank(Path("in/3.png"))
    for name in ("1.png", "6.png"):
        Path("in", name).unlink()
    interrupt("out.csv", after=4)
    assert main(["classify", "in", "--output", "out.csv"]) == 0
    assert "no longer there, whose rows stay: 1." in capsys.readouterr().err
    assert files_in("out.csv") == ["1.png", "2.tif", NAMES[3], "0.png", "3.png", "5.tif"]


def test_a_file_that_is_named_twice_gets_its_rows_twice():
    output = interrupt("out.csv", after=8, paths=["in", "in"])
    assert classify_to(["in", "in"], output).resumed == 8
    assert output.read_bytes() == fresh(".csv", "in", "in")


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("in --ppi 600", "with other settings"),
        ("in --method flow", "with other settings"),
        ("in --dx-upper 2", "with other settings"),
        ("in --format jsonl", "with other settings"),
        ("in/1.png in/6.png", "on other files"),
        ("copy", "on other files"),
    ],
)
def test_another_job_begins_afresh_and_the_first_can_still_be_finished(words, why, capsys):
    shutil.copytree("in", "copy")
    output = interrupt("out.csv")
    main(["classify", *words.split(), "--output", "out.csv"])
    assert f"begun {why}, so it is begun afresh" in capsys.readouterr().err
    assert output.read_bytes() == fresh(".csv", *words.split())
    assert classify_to("in", "out.unfinished-1.csv").resumed == 4


def test_another_version_begins_afresh(monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(provenance, "__version__", "0.0.1")
        interrupt("out.csv")
    main(["classify", "in", "--output", "out.csv"])
    assert "begun by FingerClass 0.0.1" in capsys.readouterr().err


def test_a_finished_or_foreign_output_is_replaced():
    expected = fresh(".csv")
    assert classify_to("in", "fresh.csv").resumed == 0
    interrupt("out.csv").write_text("name,age\n" * 500)
    assert classify_to("in", "out.csv").resumed == 0
    assert Path("out.csv").read_bytes() == Path("fresh.csv").read_bytes() == expected


def test_a_second_run_on_one_output_is_refused():
    statuses = []
    again = ["classify", "in", "--output", "out.csv"]
    classify_to("in", "out.csv", progress=lambda *_: statuses.append(main(again)))
    assert set(statuses) == {2}
    assert Path("out.csv").read_bytes() == fresh(".csv")


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
def test_ctrl_c_and_kill_leave_no_process_and_lose_no_row():
    names = [f"{n}.png" for n in range(1500)]
    Path("many").mkdir()
    for name in names:
        os.link("in/1.png", f"many/{name}")
    output, words = Path("out.csv"), ("many", "--output", "out.csv", "--jobs", "2")
    for how, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        enough = lines_in(output) + 20
        # A test run in the background would hand down an ignored Ctrl-C.
        heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        with start(*words, start_new_session=True, preexec_fn=heeding) as run:
            until(lambda: lines_in(output) > enough)  # noqa: B023
            family = psutil.Process(run.pid).children(recursive=True)
            os.killpg(run.pid, how)
            err = run.communicate()[1]
        assert run.returncode == status
        assert "Traceback" not in err
        assert ("The same command will resume it" in err) == (how == signal.SIGINT)
        until(lambda: not any(map(_is_at_work, family)))  # noqa: B023
    assert main(["classify", *words]) == 0
    assert files_in(output) == names


def _is_at_work(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
