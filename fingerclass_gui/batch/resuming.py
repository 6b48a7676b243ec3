"""Deciding what an output that was left unfinished is still good for."""

import itertools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from fingerclass_gui import saving
from fingerclass_gui.batch.journal import (
    Entry,
    Job,
    Writer,
    encoded,
    entries,
    job_of,
    journal_of,
    stamp_of,
)
from fingerclass_gui.formats.scratch import Tally


class Kept(NamedTuple):
    """How many files' rows are kept, and how many of those files had an error."""

    files: int
    failed: int


def resume(
    output: Path, job: Job, files: Iterable[str], done: Tally, tell: Callable[[str], object]
) -> Kept | None:
    """Cut an output back to the rows that stand, and put their files in `done`.

    None if it must be begun afresh. Another job's unfinished output is first set aside.
    """
    earlier = job_of(output)
    if earlier is None or not any(True for _ in entries(output, earlier)):
        return None
    if earlier.line() != job.line():
        same = earlier.edition == job.edition or earlier.settings != job.settings
        _set_aside(output, "with other settings" if same else f"by {earlier.edition}", tell)
        return None
    count = failed = changed = 0
    output_end, journal_end = len(encoded(job.heading)), len(job.line())
    for entry in entries(output, job):
        if _has_changed(entry):
            changed += 1
            continue
        done.add(entry.file)
        count, failed = count + 1, failed + entry.failed
        output_end, journal_end = output_end + len(entry.rows), journal_end + len(entry.line())
    gone = count - sum(map(done.take, files))
    if count and (gone == count or any(map(stamp_of, done.left()))):
        _set_aside(output, "on other files", tell)
        done.clear()
        return None
    if changed:
        _drop_changed(output, job, done)
    else:
        os.truncate(journal_of(output), journal_end)
        os.truncate(output, output_end)
    done.put_back()
    remarks = {
        "Files already done": count,
        "Of those, no longer there, whose rows stay": gone,
        "Changed since, and done again": changed,
    }
    tell(f"Resuming {output.name}." + "".join(f" {w}: {n:,}." for w, n in remarks.items() if n))
    return Kept(count, failed)


def _has_changed(entry: Entry) -> bool:
    return stamp_of(entry.file) not in (entry.stamp, None)


def _drop_changed(output: Path, job: Job, done: Tally) -> None:
    """Through a copy, so that an interruption loses nothing."""
    with saving.writing(journal_of(output), like=output) as journal, saving.writing(output) as rows:
        writer = Writer(rows, journal)
        writer.begin(job)
        done.clear()
        for entry in itertools.filterfalse(_has_changed, entries(output, job)):
            writer.add(entry)
            done.add(entry.file)


def _set_aside(output: Path, how: str, tell: Callable[[str], object]) -> None:
    names = (output.with_stem(f"{output.stem}.unfinished-{n}") for n in itertools.count(1))
    aside = next(name for name in names if not os.path.lexists(name))
    saving.move(output, aside)
    saving.move(journal_of(output), journal_of(aside))
    tell(f"{output.name} was begun {how}, so it is begun afresh. Its rows are in {aside.name}.")
