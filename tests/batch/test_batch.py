"""Many files: finding them, sharing them out, and workers that die."""

import itertools
import os
import re
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerclass_gui import api
from fingerclass_gui.domain.names import natural_key
from fingerclass_gui.formats.images import decoder_client
from fingerclass_gui.workers import pool
from fingerclass_gui.workers.pool import run_jobs
from tests.support.batches import ENVIRONMENT, blank


def workers():
    return [one for one in psutil.Process().children() if pool.__name__ in one.cmdline()]


@given(st.lists(st.text("aAb.-é0129\udc80", max_size=6), min_size=2, max_size=6))
def test_names_sort_by_their_words_and_numbers(names):
    def parts(name):
        return [int(p) if p.isdigit() else p for p in re.split(r"(\d+)", name.casefold())]

    assert sorted(names, key=natural_key) == sorted(names, key=parts)


def test_an_endless_input_is_read_only_a_little_ahead_and_killed_workers_lose_nothing(tmp_path):
    files = [str(blank(tmp_path / f"{n}.png")) for n in range(7)]
    taken = itertools.count()
    endless = (files[n % 7] for n in taken)
    with closing(api.classify_files(endless, jobs=2)) as results:
        done = list(itertools.islice(results, 20))
        killed = workers()
        for one in killed:
            one.kill()
        done += itertools.islice(results, 400)
        assert len(killed) == len(workers()) == 2
    assert not workers()
    assert [(one.file, one.error) for one in done] == [(files[n % 7], None) for n in range(420)]
    assert next(taken) < 420 + 300


def test_an_item_that_kills_every_worker_costs_only_itself():
    items = ["[1]", "[2]", "__import__('os')._exit(9)", "[4]"]
    assert list(run_jobs(eval, items, 2, lambda _: ["died"])) == [1, 2, "died", 4]


def test_what_a_job_raises_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(run_jobs(eval, ["1 / 0"], 2, list))
    assert not workers()


def test_a_decoder_that_is_killed_at_work_does_not_condemn_a_good_file(tmp_path, monkeypatch):
    dying = decoder_client._DecoderProcess()
    dying.child.kill()
    monkeypatch.setattr(
        decoder_client, "_idle_or_new", iter([dying, *[decoder_client._idle_or_new()] * 9]).__next__
    )
    monkeypatch.setattr(decoder_client, "_idle", sound := [])
    assert len(api.read_prints(blank(tmp_path / "a.png"))) == 1
    for one in set(sound):
        one.stop()


def test_a_few_large_files_are_shared_out_and_a_few_small_ones_are_not(tmp_path, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    small, card = str(blank(tmp_path / "a.png")), str(blank(tmp_path / "a.bmp", side=4000))
    cases = [small] * 20, [card], [card] * 2, [small] * 900
    assert [pool.with_worker_count(files)[1] for files in cases] == [1, 1, 2, 2]
    assert all(list(pool.with_worker_count(files)[0]) == files for files in cases)


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for a bundle is a script")
def test_a_frozen_program_is_its_own_workers_and_decoders(tmp_path):
    program = tmp_path / "fingerclass"
    program.write_text(
        f"#!{sys.executable}\nimport sys\nsys.frozen, sys.executable = True, __file__\n"
        "from fingerclass_gui.__main__ import main\nsys.exit(main())\n"
    )
    program.chmod(0o700)
    words = [program, "classify", api.SAMPLES, "--jobs", "2"]
    run = subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    assert all(code.words in run.stdout for code in api.Secondary)
