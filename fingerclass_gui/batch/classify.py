"""Classifying many files in order, to results or to an output: here, in workers or on a cluster."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from fingerclass_gui.batch.cluster import connect
from fingerclass_gui.batch.output import FileRows, JournalHeader, journal_of, open_output, rows_of
from fingerclass_gui.domain.errors import BatchError
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result
from fingerclass_gui.formats.exports import is_protected, same_file
from fingerclass_gui.formats.folders import StrPath, Tell, find_files
from fingerclass_gui.formats.images.read import InputFile, load_input
from fingerclass_gui.formats.results import OUTPUT_FORMATS
from fingerclass_gui.provenance import program_version
from fingerclass_gui.workers.child import use_one_thread
from fingerclass_gui.workers.pool import WORKER_DIED, R, StreamJob, run_jobs, with_worker_count

_FORMAT_BY_SUFFIX = {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl"}

FILES_PER_STAGE = 8  # files that go through each stage in turn; it saves a tenth of the time

# What a worker makes of one file's results before it sends them back.
Formatter = Callable[[list[Result]], list[R]]


def classify_files(
    paths: Iterable[StrPath] | StrPath,
    settings: Settings | None = None,
    jobs: int | None = 1,
    *,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Classify files and folders, yielding results in order. A bad file is one error result.

    `jobs` is the number of processes, or None for as many as pay off. With a `scheduler`'s address,
    its Dask cluster does the work instead, or BatchError says why it cannot.
    """
    # An iterator may be waiting for its next file, and no result should wait with it.
    together = 1 if isinstance(paths, Iterator) else FILES_PER_STAGE
    with _runner(list[Result], settings or Settings(), jobs, scheduler, together=together) as run:
        yield from run(find_files(paths))


class Totals(NamedTuple):
    """How many files have rows, how many of them an error, and how many an earlier run did."""

    files: int
    failed: int
    resumed: int


def classify_to(
    paths: Iterable[StrPath] | StrPath,
    output: StrPath | TextIO,
    settings: Settings | None = None,
    *,
    listing: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Totals, FileRows], object] = lambda *_: None,
    tell: Tell = lambda _: None,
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
    listing = listing or output_format_for(file)
    chosen = [listing, str(settings.method), *astuple(settings.thresholds), settings.ppi]
    header = JournalHeader(
        program_version(settings.method), chosen, OUTPUT_FORMATS[listing].heading
    )
    files = find_files(paths, tell=tell, own=[file, journal_of(file)] if file else [])
    with (
        _runner(partial(rows_of, listing), settings, jobs, scheduler, tell, one_thread=True) as run,
        open_output(target, header, find_files(paths), tell) as sink,
        closing(run(sink.to_do(files))) as results,
    ):
        totals = Totals(*sink.kept, resumed=sink.kept.files)
        for rows in results:
            sink.write(rows)
            totals = Totals(totals.files + 1, totals.failed + bool(rows.errors), totals.resumed)
            progress(totals, rows)
    return totals


def output_format_for(path: Path | None) -> str:
    """The format that a file's ending asks for: "csv", "jsonl", or else "table"."""
    return _FORMAT_BY_SUFFIX.get(path.suffix.lower() if path else "", "table")


@contextmanager
def _runner(
    formatter: Formatter[R],
    settings: Settings,
    jobs: int | None,
    scheduler: str | None,
    tell: Tell = lambda _: None,
    *,
    one_thread: bool = False,
    together: int = FILES_PER_STAGE,
) -> Iterator[Callable[[Iterable[str]], Generator[R, None, None]]]:
    """A function from files to their formatted results. A cluster is tried before the block starts.

    With `one_thread`, this process too is kept to one core from the time that it does any work.
    """
    job = StreamJob(partial(_classify, formatter, settings, together))

    def if_died(source: InputFile) -> list[R]:
        return formatter([Result(source.file, error=WORKER_DIED)])

    def run_here(files: Iterable[str]) -> Generator[R, None, None]:
        files, count = with_worker_count(files) if jobs is None else (files, jobs)
        if count == 1 and one_thread:
            use_one_thread()
        return run_jobs(job, map(InputFile, files), count, if_died)

    if scheduler is None:
        yield run_here
    else:
        with connect(scheduler, settings.method, tell) as cluster:
            yield lambda files: cluster.run(job, map(load_input, files), if_died)


def _classify(
    formatter: Formatter[R], settings: Settings, together: int, inputs: Iterable[InputFile]
) -> Iterator[R]:
    # The engine is slow to load, and a process that only hands out the work does without it.
    from fingerclass_gui.batch.job import classify_inputs

    for results in classify_inputs(inputs, settings, together):
        yield from formatter(results)
