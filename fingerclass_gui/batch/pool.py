"""Classifying many files, in order: here, in worker processes, or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol

from fingerclass_gui.batch.cluster import connect
from fingerclass_gui.batch.cores import use_one_thread, with_jobs
from fingerclass_gui.batch.ordering import R, Streamed
from fingerclass_gui.batch.parcels import Parcel, parcel_of
from fingerclass_gui.batch.processes import DIED, run_jobs
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result
from fingerclass_gui.formats.folders import StrPath, find_files

TOGETHER = 8  # files that go through each stage in turn; it saves a tenth of the time

# What a worker makes of one file's results before it sends them back.
Shape = Callable[[list[Result]], list[R]]


class Workforce(Protocol):
    def __call__(self, shape: Shape[R], files: Iterable[str]) -> Generator[R, None, None]: ...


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
    together = 1 if isinstance(paths, Iterator) else TOGETHER
    with workforce(settings or Settings(), jobs, scheduler, together=together) as work:
        yield from work(list, find_files(paths))


@contextmanager
def workforce(
    settings: Settings,
    jobs: int | None,
    scheduler: str | None,
    tell: Callable[[str], object] = lambda _: None,
    *,
    one_thread: bool = False,
    together: int = TOGETHER,
) -> Iterator[Workforce]:
    """Whoever does the work. A cluster is known to be able to before the block starts.

    With `one_thread`, this process too is kept to one core from the time that it does any.
    """

    def job(shape: Shape[R]) -> Streamed[Parcel, R]:
        return Streamed(partial(_classify, shape, settings, together))

    def here(shape: Shape[R], files: Iterable[str]) -> Generator[R, None, None]:
        files, count = (files, jobs) if jobs is not None else with_jobs(files)
        if count == 1 and one_thread:
            use_one_thread()
        return run_jobs(job(shape), map(Parcel, files), count, partial(_died, shape))

    def there(shape: Shape[R], files: Iterable[str]) -> Generator[R, None, None]:
        return cluster.run(job(shape), map(parcel_of, files), partial(_died, shape))

    if scheduler is None:
        yield here
    else:
        with connect(scheduler, settings.method, tell) as cluster:
            yield there


def _classify(
    shape: Shape[R], settings: Settings, together: int, parcels: Iterable[Parcel]
) -> Iterator[R]:
    # The engine is slow to load, and a process that only hands out the work does without it.
    from fingerclass_gui.batch.job import classify_parcels

    for results in classify_parcels(parcels, settings, together):
        yield from shape(results)


def _died(shape: Shape[R], parcel: Parcel) -> list[R]:
    return shape([Result(parcel.file, error=DIED)])
