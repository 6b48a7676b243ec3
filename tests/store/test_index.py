"""What a case keeps of its history's sum: it is never trusted wrongly, and loses nothing."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.case import cuts
from fingerclass_gui.case.labelling.blinding import (
    hidden_prints,
    identify_examiner,
    record_sighting,
)
from fingerclass_gui.domain.prints import Region
from fingerclass_gui.store import case as case_module
from fingerclass_gui.store import checkpoint
from fingerclass_gui.store.labels import Labels
from fingerclass_gui.store.state import State
from tests.store.test_case import tamper
from tests.store.test_formats import copy_of
from tests.support.cases import TRUE, label_all, make_case


@pytest.fixture(autouse=True)
def every_change_is_checkpointed(monkeypatch):
    monkeypatch.setattr(case_module, "TAIL", 0)


@pytest.fixture
def path(tmp_path):
    """Every kind of entry, with a checkpoint at the last."""
    with api.Case(path := copy_of(2, tmp_path)) as case:
        identify_examiner(case, "Examiner E")
    return path


@pytest.fixture
def replayed(monkeypatch):
    """The numbers of the entries that are applied from now on."""
    numbers, apply = [], State.apply
    monkeypatch.setattr(State, "apply", lambda *a: (numbers.append(a[1].seq), apply(*a)))
    return numbers


def everything(state):
    labels = state.labels
    shelves = state.prints, state.every_print, state.thumbnails, state.edits, state.sessions
    keyed = state.originals, state.refused, state.notes, state.packages, state.packed
    sets = state.seen, state.shown, state.saw_labels, state.uncovered
    raters = [rater for role in api.Role for rater in labels.raters(role)]
    return (
        state.facts(),
        [list(shelf.items()) for shelf in (*shelves, labels.given, labels.origins)],
        [dict(one) for one in keyed],
        [{name: set(numbers) for name, numbers in family.items()} for family in sets],
        [{k: dict(v) for k, v in by.items()} for by in (state.briefs, state.verdicts, state.skips)],
        [(rater, labels.of(rater, level)) for rater in raters for level in api.Level],
        (set(labels.withdrawn), set(state.unboxed), state.names.upto(state.size)[1:].tolist()),
    )


def by_replay(case):
    state = State()
    for entry in case.history():
        state.apply(entry)
    return everything(state)


def test_opening_replays_nothing_and_gives_what_a_replay_gives(path, replayed):
    with api.Case(path) as case:
        found = everything(case.state)
        assert not replayed
        assert found == by_replay(case)


def test_only_the_entries_since_the_checkpoint_are_replayed(path, replayed, monkeypatch):
    monkeypatch.setattr(case_module, "TAIL", 10_000)
    with api.Case(path) as writer:
        writer.record("remove", prints=[1])
        replayed.clear()
        with api.Case(path, writable=False) as reader:
            assert (replayed, list(reader.state.prints)) == ([writer.head.seq], [2, 4])


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_work_and_reopening_agrees_with_a_replay(tmp_path, monkeypatch, seed):
    rng, case = random.Random(seed), make_case(tmp_path)
    for step in range(40):
        monkeypatch.setattr(case_module, "TAIL", rng.choice([0, 1000, 10_000]))
        number, name = rng.choice(list(case.state.prints)), f"Examiner {rng.randrange(3)}"
        match rng.randrange(5):
            case 0:
                case.close()
                case = api.Case(case.path)
            case 1:
                region = Region(mirrored=rng.random() < 0.5)
                cuts.recut(case, "mirror", {number: cuts.with_region(case, number, region)})
            case 2:
                record_sighting(case, number, labels=rng.random() < 0.5)
            case 3:
                case.record("remove", prints=[number])
                list(api.add_files(case, case.state.every_print[number].files))
            case 4:
                sitting = api.Sitting(case, api.start_session(case, f"{name}.{step}"))
                sitting.label(api.Pattern.WHORL)
                rng.choice([sitting.undo, sitting.skip, partial(sitting.note, "a note")])()
    with case:
        assert everything(case.state) == by_replay(case)
    assert not api.verify(case.path).faults


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE derived",
        "DELETE FROM derived WHERE key > 0",
        "DELETE FROM derived WHERE key < 0",
        "UPDATE derived SET data = replace(data, 'whorl', 'left_loop') WHERE key > 0",
        "UPDATE derived SET data = replace(data, 'published', 'flow') WHERE part = ''",
        "UPDATE derived SET data = zeroblob(length(data)) WHERE key < 0",
        "UPDATE derived SET key = -key - 100 WHERE key IN (1, 2); "
        "UPDATE derived SET key = 103 + key WHERE key < -100",
    ],
)
def test_a_damaged_checkpoint_is_never_believed_and_is_made_again(path, replayed, sql):
    with api.Case(path, writable=False) as case:
        true = by_replay(case)
    tamper(path, sql)
    before = path.read_bytes()
    with api.Case(path, writable=False) as case:
        assert everything(case.state) == true
    assert path.read_bytes() == before
    for _ in range(3):
        replayed.clear()
        with api.Case(path) as case:
            assert everything(case.state) == true
    assert not replayed
    assert not api.verify(path).faults


def test_a_checkpoint_of_another_version_or_history_is_not_used(path, replayed, monkeypatch):
    (other := path.parent / "other").mkdir()
    with api.Case(twin := copy_of(2, other)) as case:
        case.record("remove", prints=[1])
    tamper(
        path,
        f"ATTACH '{twin}' AS t; DELETE FROM derived; INSERT INTO derived SELECT * FROM t.derived",
    )
    with api.Case(path) as case:
        assert 1 in case.state.prints
    monkeypatch.setattr(checkpoint, "index_digest", lambda: "other code")
    replayed.clear()
    with api.Case(path) as case:
        assert len(replayed) == case.head.seq


def test_verify_finds_a_well_sealed_but_false_checkpoint_and_reindex_mends_it(path, capsys):
    with api.Case(path) as case:
        case.state.every_print[1] = replace(case.state.prints[1], files=("forged.png",))
        identify_examiner(case, "Examiner F")
    assert main(["case", "verify", str(path)]) == 1
    assert "not what the history adds up to" in capsys.readouterr().out
    assert main(["case", "reindex", str(path)]) == 0
    assert main(["case", "verify", str(path)]) == 0
    with api.Case(path) as case:
        assert "synthetic" in case.state.prints[1].name


@pytest.mark.parametrize(
    "sql", ["UPDATE history SET who = 'X' WHERE seq = 3", "DELETE FROM history WHERE seq = 3"]
)
def test_damage_before_the_checkpoint_is_still_found(path, sql):
    tamper(path, sql)
    with pytest.raises(api.CaseError, match="broken at entry 3"):
        api.Case(path)
    with api.Case(path, checked=False) as case:
        for read in (case.check_history, lambda: list(case.history())):
            with pytest.raises(api.CaseError, match="broken at entry 3"):
                read()


def test_a_reader_and_a_snapshot_keep_their_moment_while_a_writer_goes_on(path):
    with api.Case(path) as writer, api.Case(path, writable=False) as reader:
        true, still = by_replay(reader), writer.state.snapshot()
        cuts.recut(writer, "file", {1: cuts.with_subject(writer, 1, "Another")})
        label_all(writer, "Examiner A", TRUE)
        assert everything(reader.state) == everything(still) == true


def test_a_checkpoint_that_cannot_be_stored_costs_no_label(path):
    refuse = "CREATE TRIGGER no BEFORE INSERT ON derived BEGIN SELECT RAISE(ABORT, 'full'); END"
    tamper(path, refuse)
    with api.Case(path) as case:
        label_all(case, "Examiner F", TRUE)
    with api.Case(path) as case:
        assert len(case.state.labels.of(api.Rater(api.Role.EXAMINER, "Examiner F"), "basic")) == 3
    assert not api.verify(path).faults


def test_an_entry_that_was_interrupted_half_applied_is_not_checkpointed(path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(case_module, "TAIL", 10_000)
    with api.Case(path) as case, monkeypatch.context() as patch:
        sitting = api.Sitting(case, api.start_session(case, "Examiner F"))
        patch.setattr(Labels, "_stand", interrupt)
        with pytest.raises(KeyboardInterrupt):
            sitting.label(api.Pattern.WHORL)
    with api.Case(path) as case:
        assert everything(case.state) == by_replay(case)


def test_a_package_keeps_nothing_of_its_case_in_its_checkpoint(tmp_path):
    with make_case(tmp_path) as case:
        label_all(case, "Examiner A", TRUE)
        api.export_package(case, package := tmp_path / "package.fpcase")
        secrets = ["Examiner A", "LL-1", "whorl", *(p.sha256 for p in case.state.prints.values())]
    with closing(sqlite3.connect(package)) as file:
        stored = b"".join(data for (data,) in file.execute("SELECT data FROM derived"))
    assert b"Print 1" in stored
    assert not [secret for secret in secrets if secret.encode() in stored]
    with api.Case(package) as case:
        assert len(hidden_prints(case)) == 4
