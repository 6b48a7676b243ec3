"""`--scheduler`, against a real Dask scheduler and workers, all on the loopback address."""

import itertools
import json
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.batch import cluster
from fingerclass_gui.domain.errors import BatchError
from fingerclass_gui.engine.models.archive import SHIPPED_FOLDER
from tests.support.batches import ENVIRONMENT, blank, until
from tests.support.prints import save

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Dask(ExitStack):
    """Its processes run in a folder of their own, from which no relative path leads to a print."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", "address")
        self.address = until(self._address)

    def start(self, role, *words):
        command = [sys.executable, "-m", "dask", role, *words, *LOOPBACK]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        child = subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, **quiet)
        self.enter_context(child)
        self.callback(child.kill)
        return child

    def add_worker(self):
        options = "--nthreads", "1", "--no-nanny", "--local-directory", "."
        return self.start("worker", self.address, *options)

    def _address(self):
        try:
            return json.loads((self.folder / "address").read_text())["address"]
        except (OSError, ValueError):
            return None


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(Path("in/a.png"), "LL-1")
    Path("in/b.png").write_text("not an image")
    blank(Path("in/c.tif"), pages=2)
    Path("out.csv").write_text("earlier")


def refusal(capsys, address):
    assert main(["classify", "in", "--output", "out.csv", "--scheduler", address]) == 2
    assert Path("out.csv").read_text() == "earlier"
    return capsys.readouterr().err


def test_a_cluster_from_its_start_to_its_loss(tmp_path_factory, monkeypatch, capsys):
    """One test, since a cluster takes seconds to start."""
    from distributed import Client

    with Dask(tmp_path_factory.mktemp("cluster")) as dask:
        with monkeypatch.context() as patch:
            patch.setattr(cluster, "NO_WORKERS_S", 0)
            assert "has had no workers" in refusal(capsys, dask.address)
        first, _ = dask.add_worker(), dask.add_worker()
        with Client(dask.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)

        # The command writes what it would have written here.
        for name, words in (("here", []), ("there", ["--scheduler", dask.address])):
            assert main(["classify", "in", "gone.png", "--output", f"{name}.jsonl", *words]) == 1
        assert Path("there.jsonl").read_text() == Path("here.jsonl").read_text()

        with monkeypatch.context() as patch:
            patch.setattr(cluster, "program_version", lambda _: "FingerClass 9")
            assert "and this is FingerClass 9" in refusal(capsys, dask.address)

        # A lab's model reaches workers that cannot read it, and outlives one of them.
        model = Path(shutil.copy(SHIPPED_FOLDER / "cnn.fcmodel", "ours.fcmodel"))
        settings = api.Settings(api.model_file(model))
        (expected,) = api.classify_files("in/a.png", settings)
        taken = itertools.count()
        endless = ("in/a.png" for _ in taken)
        monkeypatch.setattr(cluster, "CONNECT_S", 1)
        results = api.classify_files(endless, settings, scheduler=dask.address)
        done = [next(results)]
        model.unlink()
        first.kill()
        done += itertools.islice(results, 59)
        assert done == [expected] * 60
        assert next(taken) < 60 + 300

        dask.scheduler.kill()
        with pytest.raises(BatchError, match="connection to the scheduler was lost"):
            list(results)


def test_a_scheduler_that_does_not_answer(monkeypatch, capsys):
    monkeypatch.setattr(cluster, "CONNECT_S", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in refusal(capsys, address)


def test_an_empty_address_starts_no_cluster(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "address is empty" in refusal(capsys, " ")


def test_without_dask_the_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        assert ".[cluster]" in refusal(capsys, f"tcp://127.0.0.1:{own.getsockname()[1]}")
