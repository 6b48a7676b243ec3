"""A whole batch: from files and folders to a table, CSV or JSON lines."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from fingerclass_gui.batch.edition import edition
from fingerclass_gui.batch.errors import BatchError
from fingerclass_gui.batch.journal import Job, journal_of
from fingerclass_gui.batch.outputs import opened
from fingerclass_gui.batch.pool import workforce
from fingerclass_gui.batch.rows import Rows, heading_of, rows_of
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.formats.folders import StrPath, find_files
from fingerclass_gui.formats.originals import is_protected, same_file

_LISTING_BY_SUFFIX = {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl"}


class Totals(NamedTuple):
    """How many files have rows, how many of them an error, and how many an earlier run did."""

    files: int
    failed: int
    resumed: int


def listing_for(path: Path | None) -> str:
    """The form of results that a file's ending asks for."""
    return _LISTING_BY_SUFFIX.get(path.suffix.lower() if path else "", "table")


def classify_to(
    paths: Iterable[StrPath] | StrPath,
    output: StrPath | TextIO,
    settings: Settings | None = None,
    *,
    listing: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Totals, Rows], object] = lambda *_: None,
    tell: Callable[[str], object] = lambda _: None,
) -> Totals:
    """Write what `fingerclass classify` does, resuming an output that was left unfinished.

    `progress` is called after each file, and `tell` with sentences for the user. Raises BatchError,
    and OSError if the output cannot be written.
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    settings = settings or Settings()
    target = Path(output) if isinstance(output, str | os.PathLike) else output
    file = target if isinstance(target, Path) else None
    if file and (is_protected(file) or any(same_file(file, path) for path in paths)):
        raise BatchError(f"will not write over an image, a case or an input: {file}")
    listing = listing or listing_for(file)
    chosen = [listing, str(settings.method), *astuple(settings.thresholds), settings.ppi]
    job = Job(edition(settings.method), chosen, heading_of(listing))
    files = find_files(paths, tell=tell, own=[file, journal_of(file)] if file else [])
    with (
        workforce(settings, jobs, scheduler, tell, one_thread=True) as work,
        opened(target, job, find_files(paths), tell) as sink,
        closing(work(partial(rows_of, listing), sink.to_do(files))) as results,
    ):
        totals = Totals(*sink.kept, resumed=sink.kept.files)
        for rows in results:
            sink.write(rows)
            totals = Totals(totals.files + 1, totals.failed + bool(rows.errors), totals.resumed)
            progress(totals, rows)
    return totals
