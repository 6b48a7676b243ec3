"""Running the job over many files, in order, with a bounded amount of work in hand."""

import itertools
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

import cv2

from fingerclass_gui.batch.job import classify_file
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result
from fingerclass_gui.formats.folders import StrPath, find_files

CHUNK = 8  # files sent to a worker at once
FILES_PER_WORKER = 40  # starting a worker costs about as much as classifying these


def classify_files(
    paths: Iterable[StrPath] | StrPath, settings: Settings | None = None, jobs: int = 1
) -> Generator[Result, None, None]:
    """Classify files and folders, yielding results in order. A bad file is one error result.

    With `jobs` above 1, call this under `if __name__ == "__main__":`, as multiprocessing requires.
    """
    settings = settings or Settings()
    files = find_files(paths)
    if jobs == 1:
        for file in files:
            yield from classify_file(file, settings)
    else:
        yield from _in_parallel(files, settings, jobs)


def jobs_for(files: int) -> int:
    """How many workers are worth starting for so many files."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, files // FILES_PER_WORKER))


def _in_parallel(files: Iterator[str], settings: Settings, jobs: int) -> Iterator[Result]:
    chunks = iter(lambda: list(itertools.islice(files, CHUNK)), [])
    waiting: deque[list[str]] = deque()
    while True:
        futures: deque[Future[list[Result]]] = deque()
        pool = _pool(jobs)
        try:
            while True:
                waiting.extend(itertools.islice(chunks, 3 * jobs - len(waiting)))
                if not waiting:
                    return
                for chunk in itertools.islice(waiting, len(futures), None):
                    futures.append(pool.submit(_classify_chunk, chunk, settings))
                yield from futures.popleft().result()
                waiting.popleft()
        except BrokenExecutor:
            # Which file killed the worker is unknown, so the oldest are tried alone.
            yield from (result for file in waiting.popleft() for result in _alone(file, settings))
        finally:
            pool.shutdown(cancel_futures=True)


def _alone(file: str, settings: Settings) -> list[Result]:
    with _pool(1) as pool:
        try:
            return pool.submit(classify_file, file, settings).result()
        except BrokenExecutor:
            return [Result(file, error="The process that was reading this file died.")]


def _pool(jobs: int) -> ProcessPoolExecutor:
    # Forking is unsafe beside threads.
    jobs = min(jobs, 61)  # the most that Windows can wait for
    return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cv2.setNumThreads(1)


def _classify_chunk(files: list[str], settings: Settings) -> list[Result]:
    return [result for file in files for result in classify_file(file, settings)]
