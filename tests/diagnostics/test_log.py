"""What an unexpected error or a crash leaves behind, each in a process of its own."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves the log by XDG_STATE_HOME")


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def folder(state):
    return state / "FingerClass" / "log"


@pytest.fixture
def run(state):
    def run(code, start="from fingerclass_gui.diagnostics import log\nlog.start_logging()\n"):
        environment = os.environ | {"XDG_STATE_HOME": str(state)}
        command = [sys.executable, "-c", start + code]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)

    return run


def test_an_error_is_logged_by_kind_and_place_without_names_or_labels(run, folder):
    done = run(
        "from fingerclass_gui.domain.classes import Pattern\n"
        "try: open('/cases/Doe.png')\n"
        "except OSError: Pattern('Doe has a whorl')"
    )
    assert done.returncode == 1
    assert "Doe has a whorl" in done.stderr
    assert str(folder / "fingerclass.log") in done.stderr
    logged = (folder / "fingerclass.log").read_text("utf-8")
    assert "ValueError\n  in enum, line" in logged
    assert "caused by FileNotFoundError: No such file" in logged
    assert not any(word in logged for word in ("Doe", "whorl", "/"))
    assert folder.stat().st_mode & 0o077 == 0


def test_a_command_that_fails_unexpectedly_is_logged(run, folder):
    done = run(
        "import sys, fingerclass_gui.cli.case\n"
        "fingerclass_gui.cli.case.run = lambda arguments: 1 / 0\n"
        "sys.argv[1:] = 'case', 'verify', 'a.fpcase'\n"
        "from fingerclass_gui.__main__ import main\n"
        "main()",
        start="",
    )
    assert done.returncode == 1
    assert "ZeroDivisionError" in (folder / "fingerclass.log").read_text("utf-8")


def test_a_flood_is_logged_once_and_the_log_has_a_limit(run, folder):
    run(
        "import threading\n"
        "for n in range(2500): log.log_event('x' * 1000)\n"
        "for n in range(20): threading.Thread(target=lambda: 1 / 0).start()"
    )
    files = list(folder.glob("fingerclass.log*"))
    assert len(files) == 4
    assert max(file.stat().st_size for file in files) <= 500_000
    assert "".join(file.read_text("utf-8") for file in files).count("ZeroDivisionError") == 1


def test_a_native_crash_leaves_a_trace(run, folder):
    no_core = "import os, resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
    assert run(no_core + "def decode(): os.abort()\ndecode()").returncode < 0
    assert "in decode" in (folder / "crashes.log").read_text("utf-8")


def test_the_program_runs_where_no_log_can_be_kept(run, state):
    state.write_text("a file where the folder should be")
    done = run("log.log_event('started')\nprint('ran')")
    assert (done.returncode, done.stdout, done.stderr) == (0, "ran\n", "")
