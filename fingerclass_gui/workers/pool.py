"""A pool of worker processes, any of which may die, and how many of them are worth starting.

Items are handed out in chunks, and results come back in order. Each worker has pipes of its own:
workers that share a queue, as the standard library's do, can hang the rest when one is killed in
the middle of an answer.
"""

import contextlib
import itertools
import os
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from fingerclass_gui.domain.errors import BatchError
from fingerclass_gui.workers import child

MAX_WORKERS_PER_CORE = 4  # more than one can pay on a slow share; more than this only fill memory
WORKER_DIED = "The process that was reading this file died."

CHUNK_S = 0.1  # of work: long beside handing it out, and short beside waiting for the last one
MAX_CHUNK_ITEMS = 32
CHUNKS_PER_WORKER = 4  # pending, so that one slow file does not leave the others idle at once
CHUNK_BYTES = 4 << 20  # these two are passed by one item at most
MAX_PENDING_BYTES = 512 << 20

T = TypeVar("T")
R = TypeVar("R")
ItemJob = Callable[[T], list[R]]  # from one item to its results, of which there may be any number

FILES_PER_WORKER = 40  # starting a worker costs about as much as classifying these
BYTES_PER_FILE = 200_000  # a single print's; a larger file counts as several


def run_jobs(
    job: ItemJob[T, R], items: Iterable[T], jobs: int, if_died: ItemJob[T, R]
) -> Generator[R, None, None]:
    """The job's results for each item, in order. `if_died` answers for one that kills its worker.

    With `jobs` above 1, the job, the items and the results must be picklable.
    """
    if jobs == 1:
        yield from _results_of(job, items)
        return
    jobs = min(jobs, MAX_WORKERS_PER_CORE * (os.cpu_count() or 1))
    pool = _Pool(jobs)
    try:
        yield from run_in_order(partial(pool.submit, job, if_died), items, lambda: jobs)
    finally:
        pool.close()


def worker_count(files: int) -> int:
    """How many workers are worth starting for so many files, within the quota of cores."""
    if (worth := files // FILES_PER_WORKER) <= 1:
        return 1
    from joblib import cpu_count  # type: ignore[import-untyped,unused-ignore]

    return min(worth, int(cpu_count()))


def with_worker_count(files: Iterable[str]) -> tuple[Iterator[str], int]:
    """The same files, and how many workers the first of them show to be worth starting."""
    rest, first, work = iter(files), [], 0
    for file in rest:
        first.append(file)
        size = 0
        with contextlib.suppress(OSError, ValueError):
            size = Path(file).stat().st_size
        work += max(1, size // BYTES_PER_FILE)
        if min(len(first), work // FILES_PER_WORKER) >= (os.cpu_count() or 1):
            break
    return itertools.chain(first, rest), min(worker_count(work), len(first) or 1)


@dataclass(frozen=True)
class StreamJob(Generic[T, R]):
    """A job that is quicker `over` a run of items than on each alone."""

    over: Callable[[Iterable[T]], Iterator[R]]

    def __call__(self, item: T) -> list[R]:
        return list(self.over([item]))


class ChunkResults(NamedTuple, Generic[R]):
    """A chunk's results, and the time that they took."""

    results: list[R]
    seconds: float


def run_in_order(
    submit: Callable[[list[T]], Callable[[], ChunkResults[R]]],
    items: Iterable[T],
    workers: Callable[[], int],
    weigh: Callable[[T], int] = lambda _: 0,
) -> Iterator[R]:
    """The results for each item, in order, with a bounded amount of work pending.

    `submit` starts a chunk and returns the way to wait for it. `weigh` gives an item's bytes.
    """
    rest, size, pending_bytes = iter(items), 1, 0
    pending: deque[tuple[Callable[[], ChunkResults[R]], int, int]] = deque()
    while True:
        while len(pending) < CHUNKS_PER_WORKER * workers() and pending_bytes < MAX_PENDING_BYTES:
            chunk, weight = _next_chunk(rest, size, weigh)
            if not chunk:
                break
            pending.append((submit(chunk), len(chunk), weight))
            pending_bytes += weight
        if not pending:
            return
        wait, count, weight = pending.popleft()
        done = wait()
        pending_bytes -= weight
        fitting = round(count * CHUNK_S / max(done.seconds, 1e-6))
        size = max(1, min(fitting, 2 * size, MAX_CHUNK_ITEMS))
        yield from done.results


def run_chunk(job: ItemJob[T, R], items: Sequence[T]) -> ChunkResults[R]:
    """Run a job on some items, in this process, and time it."""
    start = time.perf_counter()
    return ChunkResults(list(_results_of(job, items)), time.perf_counter() - start)


def read_ahead(items: Iterable[T], count: int, weigh: Callable[[T], int]) -> Iterator[T]:
    """The same items, but made up to `count` at a time. `weigh` gives an item's bytes."""
    rest = iter(items)
    while chunk := _next_chunk(rest, count, weigh)[0]:
        chunk.reverse()
        while chunk:
            yield chunk.pop()


def _results_of(job: ItemJob[T, R], items: Iterable[T]) -> Iterator[R]:
    if isinstance(job, StreamJob):
        return job.over(items)
    return (result for item in items for result in job(item))


def _next_chunk(items: Iterator[T], size: int, weigh: Callable[[T], int]) -> tuple[list[T], int]:
    chunk, weight = [], 0
    for item in items:
        chunk.append(item)
        weight += weigh(item)
        if len(chunk) == size or weight >= CHUNK_BYTES:
            break
    return chunk, weight


class _ClosedError(Exception):
    """No more work is wanted."""


class _Pool:
    """Worker processes, each with a thread that starts it and waits for its answers."""

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs, "batch")
        self._workers: dict[int, child.ChildProcess] = {}
        self._lock, self._closed = threading.Lock(), False

    def submit(
        self, job: ItemJob[T, R], if_died: ItemJob[T, R], chunk: list[T]
    ) -> Callable[[], ChunkResults[R]]:
        return self._threads.submit(self._run, job, if_died, chunk).result

    def close(self) -> None:
        """End the workers. Pending work is dropped, not waited for."""
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            child.stop_child(worker)

    def _run(self, job: ItemJob[T, R], if_died: ItemJob[T, R], chunk: list[T]) -> ChunkResults[R]:
        def alone(item: T) -> list[R]:
            done = self._ask(job, [item])
            return done.results if done else if_died(item)

        # Which item killed a worker, if any did, shows when each is tried alone.
        return self._ask(job, chunk) or run_chunk(alone, chunk)

    def _ask(self, job: ItemJob[T, R], chunk: list[T]) -> ChunkResults[R] | None:
        """A chunk's results from this thread's worker, or None if that died."""
        request, worker = pickle.dumps(partial(run_chunk, job, chunk)), self._worker()
        assert worker.stdin
        assert worker.stdout
        try:
            worker.stdin.write(request)
            worker.stdin.flush()
            answer: ChunkResults[R] | Exception = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            with self._lock:
                child.stop_child(self._workers.pop(threading.get_ident()))
                if self._closed:
                    raise _ClosedError from None
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _worker(self) -> child.ChildProcess:
        with self._lock:
            if self._closed:
                raise _ClosedError
            if (thread := threading.get_ident()) not in self._workers:
                try:
                    self._workers[thread] = child.start_child(__name__)
                except OSError as error:
                    raise BatchError(f"A worker cannot be started: {error.strerror}.") from error
            return self._workers[thread]


def serve() -> None:
    """Be a worker. A request is a pickled call, and the answer its value or what it raised."""
    requests, answers = child.parent_pipes()
    child.use_one_thread()
    try:
        while True:
            call = pickle.load(requests)
            try:
                answer = call()
            except Exception as error:
                answer = error
            answers.write(pickle.dumps(answer))
            answers.flush()
    except (EOFError, OSError, pickle.UnpicklingError):  # the parent has gone
        os._exit(0)
