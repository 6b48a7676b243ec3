"""A case's index: it is what the history adds up to, and losing it loses nothing."""

import random
import sqlite3
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.case import cuts
from fingerclass_gui.case.labelling.blinding import hidden_prints, identify_examiner
from fingerclass_gui.domain.labels import Answer
from fingerclass_gui.domain.prints import Region
from fingerclass_gui.store import entries, index
from fingerclass_gui.store.history import now
from fingerclass_gui.store.sessions import CaseSessions
from tests.store.test_case import tamper
from tests.store.test_formats import copy_of
from tests.support.cases import TRUE, every_label, label_all, make_case, seen, verdicts_of


@pytest.fixture
def path(tmp_path):
    """A case with every kind of entry."""
    with api.Case(path := copy_of(3, tmp_path)) as case:
        identify_examiner(case, "Examiner E")
    return path


def opened(path, **options):
    """A case, and whether opening it replayed its history."""
    steps = []
    return api.Case(path, progress=lambda *step: steps.append(step), **options), bool(steps)


def everything(case):
    prints, raters = case.prints, [one for role in api.Role for one in case.labels.raters(role)]
    return (
        [(one, prints.edit(one.id), prints.thumbnail_hash(one.id)) for one in prints.values()],
        (case.settings, prints.conditions(), verdicts_of(case, case.settings), list(case.labels)),
        [(rater, seen(case, rater.name)) for rater in raters],
        [(one, case.sessions.waiting(one)) for one in case.sessions.unfinished()],
    )


def by_replay(path):
    with api.Case(path, writable=False, reindex=True) as case:
        return everything(case)


def test_opening_replays_nothing_and_gives_what_a_replay_gives(path):
    case, replayed = opened(path)
    with case:
        assert (replayed, everything(case)) == (False, by_replay(path))


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_work_and_reopening_agrees_with_a_replay(tmp_path, seed):
    rng, case = random.Random(seed), make_case(tmp_path)
    for step in range(40):
        number, name = rng.choice(list(case.prints)), f"Examiner {rng.randrange(3)}"
        match rng.randrange(5):
            case 0:
                case.close()
                case = api.Case(case.path)
            case 1:
                region = Region(mirrored=rng.random() < 0.5)
                cuts.recut(case, "mirror", {number: cuts.with_region(case, number, region)})
            case 2:
                case.sightings.see([number], labels=rng.random() < 0.5)
            case 3:
                case.prints.remove([number])
                list(api.add_files(case, case.prints.lookup(number).files))
            case 4:
                sitting = api.Sitting(case, api.start_session(case, f"{name}.{step}"))
                sitting.label(api.Pattern.WHORL)
                rng.choice([sitting.undo, sitting.skip, partial(sitting.note, "a note")])()
    with case:
        assert everything(case) == by_replay(case.path)
    assert not api.verify(case.path).faults


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE labels",
        "DROP TABLE index_head",
        "DELETE FROM index_head",
        "UPDATE index_head SET digest = 'other code'",
        "UPDATE index_head SET facts = 'nonsense'",
        "UPDATE index_head SET facts = json_set(facts, '$.hash', 'another history')",
    ],
)
def test_an_index_that_is_missing_or_foreign_is_made_again_by_a_writer_alone(path, sql):
    true = by_replay(path)
    tamper(path, sql)
    before = path.read_bytes()
    for writable, replays in ((False, True), (True, True), (True, False)):
        case, replayed = opened(path, writable=writable)
        with case:
            assert (replayed, everything(case)) == (replays, true)
        assert writable or path.read_bytes() == before
    assert not api.verify(path).faults


def test_an_index_by_other_code_is_made_again(path, monkeypatch):
    monkeypatch.setattr(index, "index_digest", lambda: "other code")
    case, replayed = opened(path)
    case.close()
    assert replayed


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE prints SET files = '[\"forged.png\"]' WHERE id = 1",
        "UPDATE terms SET json = replace(json, 'CT-1', 'LL-1') WHERE json LIKE '%Examiner B%'",
        "DELETE FROM labels WHERE entry = (SELECT max(entry) FROM labels)",
        "DELETE FROM sightings",
    ],
)
def test_verify_finds_a_false_row_and_reindex_mends_it(path, capsys, sql):
    true = by_replay(path)
    tamper(path, sql)
    assert main(["case", "verify", str(path)]) == 1
    assert "not what the history adds up to" in capsys.readouterr().out
    assert [main(["case", job, str(path)]) for job in ("reindex", "verify")] == [0, 0]
    with api.Case(path) as case:
        assert everything(case) == true


def test_reindex_mends_a_page_of_the_index_that_cannot_be_read(path):
    true = by_replay(path)
    with closing(sqlite3.connect(path)) as file:
        ((page,),) = file.execute("SELECT rootpage FROM sqlite_master WHERE name = 'labels'")
    with path.open("rb+") as file:
        file.seek(4096 * (page - 1))
        file.write(bytes(4096))
    assert [main(["case", job, str(path)]) for job in ("verify", "reindex", "verify")] == [1, 0, 0]
    with api.Case(path) as case:
        assert everything(case) == true


@pytest.mark.parametrize(
    "sql", ["UPDATE history SET who = 'X' WHERE seq = 3", "DELETE FROM history WHERE seq = 3"]
)
def test_damage_to_an_entry_that_opening_does_not_read_is_still_found(path, sql):
    tamper(path, sql)
    with pytest.raises(api.CaseError, match="broken at entry 3"):
        api.Case(path)
    with api.Case(path, checked=False) as case:
        for read in (case.check_history, lambda: list(case.history())):
            with pytest.raises(api.CaseError, match="broken at entry 3"):
                read()


def test_a_reader_and_a_snapshot_keep_their_prints_and_labels_while_a_writer_goes_on(path):
    with api.Case(path) as writer, api.Case(path, writable=False) as reader:
        true, snapshot = (list(writer.prints), list(writer.labels)), writer.snapshot()
        writer.labels.withdraw(every_label(writer)[-1].id)
        label_all(writer, "Examiner F", TRUE)
        writer.prints.remove([1])
        for view in (reader, snapshot):
            assert (list(view.prints), list(view.labels)) == true


def test_an_entry_that_is_interrupted_half_applied_changes_nothing(path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with api.Case(path) as case:
        sitting = api.Sitting(case, api.start_session(case, "Examiner F"))
        before = case.head, everything(case)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            patch.setattr(CaseSessions, "_sql", interrupt)
            sitting.label(api.Pattern.WHORL)
        assert (case.head, everything(case)) == before
        sitting.label(api.Pattern.WHORL)
    assert not api.verify(path).faults


def test_a_transaction_is_whole_or_nothing_and_tells_listeners_once(path):
    with api.Case(path) as case:
        before, told = everything(case), []
        case.listeners.append(told.append)
        with pytest.raises(ZeroDivisionError), case.transaction():  # noqa: PT012
            case.prints.remove([1])
            assert 1 not in case.prints
            raise ZeroDivisionError
        assert (everything(case), told) == (before, [])
        with case.transaction():
            case.prints.remove([1])
            case.sightings.see([2])
        assert told == [{"remove", "see"}]


def test_a_package_keeps_nothing_of_its_case_in_its_index(tmp_path):
    with make_case(tmp_path) as case:
        label_all(case, "Examiner A", TRUE)
        api.export_package(case, package := tmp_path / "package.fpcase")
        secrets = ["Examiner A", "LL-1", "whorl", *(p.sha256 for p in case.prints.values())]
    assert not [secret for secret in secrets if secret.encode() in package.read_bytes()]
    with api.Case(package) as case:
        assert len(hidden_prints(case)) == 4


def test_prints_are_hidden_in_a_blind_session_that_follows_a_cancelled_transaction(tmp_path):
    with make_case(tmp_path) as case:
        identify_examiner(case, "Examiner A")
        with pytest.raises(ZeroDivisionError), case.transaction():  # noqa: PT012
            label_all(case, "Examiner B", TRUE)
            identify_examiner(case, "Examiner A")
            raise ZeroDivisionError
        assert not hidden_prints(case)
        sitting = api.Sitting(case, api.start_session(case, "Examiner A"))
        assert hidden_prints(case) == set(case.prints)
        sitting.label(api.Pattern.WHORL)
        assert len(hidden_prints(case)) == len(case.prints) - 1


def test_a_box_turned_by_minus_zero_is_the_box_that_is_not_turned(tmp_path):
    make_case(tmp_path).close()
    (path,) = tmp_path.glob("*.fpcase")
    for turn in (-0.0, 5.0, 0.0):
        with api.Case(path) as case:
            region = Region(box=api.Box(100, 100, 150, 150, turn))
            cuts.recut(case, "turn", {1: cuts.with_region(case, 1, region)})
    assert not api.verify(path).faults


def test_a_print_number_from_numpy_finds_the_same_labels(tmp_path):
    with make_case(tmp_path) as case:
        label_all(case, "Examiner A", TRUE)
        found = api.conclusion(case, np.int64(1))
        assert found
        assert found == api.conclusion(case, 1)


@pytest.mark.parametrize(("class_", "blind"), [("whorl", True), ("left_loop", False)])
def test_a_note_that_format_2_merged_after_the_figures_leaves_its_label_blind(
    tmp_path, class_, blind
):
    rater = api.Rater(api.Role.EXAMINER, "Examiner B")

    def merge(label_id, pattern, note):  # as format 2 did, which took the package's word for it
        answer = Answer(api.Level.PATTERN, api.Pattern(pattern))
        label = api.Label(label_id, now(), 1, rater, answer, note=note)
        case._index.record("label", entries.from_label(label) | {"package": "p"})

    with make_case(tmp_path) as case:
        merge("first", "whorl", "")
        case.sightings.review("figures")
        merge("noted", class_, "a scar")
        case.labels.withdraw("first")
        assert bool(case.labels.latest(rater, 1, blind=True)) == blind
