"""Running a job over many files, in order, with a bounded amount of work in hand."""

import itertools
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from fingerclass_gui.batch.job import classify_file
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result
from fingerclass_gui.formats.folders import StrPath, find_files

CHUNK = 8  # files sent to a worker at once
FILES_PER_WORKER = 40  # starting a worker costs about as much as classifying these
DIED = "The process that was reading this file died."

T = TypeVar("T")
R = TypeVar("R")
Job = Callable[[T], list[R]]


def classify_files(
    paths: Iterable[StrPath] | StrPath, settings: Settings | None = None, jobs: int = 1
) -> Generator[Result, None, None]:
    """Classify files and folders, yielding results in order. A bad file is one error result.

    With `jobs` above 1, call this under `if __name__ == "__main__":`, as multiprocessing requires.
    """
    job = partial(classify_file, settings=settings or Settings())
    return run_jobs(job, find_files(paths), jobs, lambda file: [Result(file, error=DIED)])


def run_jobs(
    job: Job[T, R], items: Iterable[T], jobs: int, if_died: Job[T, R]
) -> Generator[R, None, None]:
    """The job's results for each item, in order. `if_died` answers for one that kills its worker.

    With `jobs` above 1, the job, the items and the results must be picklable.
    """
    if jobs == 1:
        for item in items:
            yield from job(item)
    else:
        yield from _in_parallel(job, iter(items), jobs, if_died)


def use_one_thread() -> None:
    """A print is too small to share out, so keep OpenCV and BLAS to the calling thread."""
    cv2.setNumThreads(1)
    threadpool_limits(1)


def jobs_for(files: int) -> int:
    """How many workers are worth starting for so many files."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, files // FILES_PER_WORKER))


def _in_parallel(job: Job[T, R], items: Iterator[T], jobs: int, if_died: Job[T, R]) -> Iterator[R]:
    chunks = iter(lambda: list(itertools.islice(items, CHUNK)), [])
    waiting: deque[list[T]] = deque()
    while True:
        futures: deque[Future[list[R]]] = deque()
        pool = _pool(jobs)
        try:
            while True:
                waiting.extend(itertools.islice(chunks, 3 * jobs - len(waiting)))
                if not waiting:
                    return
                for chunk in itertools.islice(waiting, len(futures), None):
                    futures.append(pool.submit(_run_chunk, job, chunk))
                yield from futures.popleft().result()
                waiting.popleft()
        except BrokenExecutor:
            # Which file killed the worker is unknown, so the oldest are tried alone.
            for item in waiting.popleft():
                yield from _alone(job, item, if_died)
        finally:
            pool.shutdown(cancel_futures=True)


def _alone(job: Job[T, R], item: T, if_died: Job[T, R]) -> list[R]:
    with _pool(1) as pool:
        try:
            return pool.submit(job, item).result()
        except BrokenExecutor:
            return if_died(item)


def _pool(jobs: int) -> ProcessPoolExecutor:
    # Forking is unsafe beside threads.
    jobs = min(jobs, 61)  # the most that Windows can wait for
    return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    use_one_thread()


def _run_chunk(job: Job[T, R], items: list[T]) -> list[R]:
    return [result for item in items for result in job(item)]
