"""REWRITE THIS DOCSTRING.

Running a job over many items in worker processes, any of which may die.

Each worker has pipes of its own. Workers that share a queue, as the standard library's do, can hang
the rest when one is killed in the middle of an answer.

Handing out items in chunks and taking the results in order, with bounded work in hand.

How many processes to use, and keeping each to one core.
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
from fingerclass_gui.workers import worker
from fingerclass_gui.workers.child import ChildProcess, start_child, stop_child

MAX_WORKERS_PER_CORE = (
    4  # more than one can pay on a slow share; beyond this they only fill the memory
)
WORKER_DIED = "The process that was reading this file died."

CHUNK_S = 0.1  # of work: long beside handing it out, and short beside waiting for the last one
MAX_CHUNK_ITEMS = 32  # items
CHUNKS_PER_WORKER = 4  # in hand, so that one slow file does not leave the others idle at once
CHUNK_BYTES = 4 << 20  # these two are passed by one item at most
MAX_PENDING_BYTES = 512 << 20

T = TypeVar("T")
R = TypeVar("R")
ItemJob = Callable[[T], list[R]]

FILES_PER_WORKER = 40  # starting a worker costs about as much as classifying these
BYTES_PER_FILE = 200_000  # a single print's; a larger file counts as several


def run_jobs(
    job: ItemJob[T, R], items: Iterable[T], jobs: int, if_died: ItemJob[T, R]
) -> Generator[R, None, None]:
    """The job's results for each item, in order. `if_died` answers for one that kills its worker.

    With `jobs` above 1, the job, the items and the results must be picklable.
    """
    if jobs == 1:
        yield from results_of(job, items)
        return
    jobs = min(jobs, MAX_WORKERS_PER_CORE * (os.cpu_count() or 1))
    pool = _Pool(jobs)
    try:
        yield from run_in_order(partial(pool.submit, job, if_died), items, lambda: jobs)
    finally:
        pool.close()


class _ClosedError(Exception):
    """No more work is wanted."""


class ChunkResults(NamedTuple, Generic[R]):
    """A chunk's results, and the time that they took."""

    results: list[R]
    seconds: float


class _Pool:
    """Each thread starts one process, and waits for its answers."""

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs, "batch")
        self._children: dict[int, ChildProcess] = {}
        self._lock, self._closed = threading.Lock(), False

    def submit(
        self, job: ItemJob[T, R], if_died: ItemJob[T, R], chunk: list[T]
    ) -> Callable[[], ChunkResults[R]]:
        return self._threads.submit(self._run, job, if_died, chunk).result

    def close(self) -> None:
        """Work in hand is dropped, not waited for."""
        with self._lock:
            self._closed = True
            for child in self._children.values():
                child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children.values():
            stop_child(child)

    def _run(self, job: ItemJob[T, R], if_died: ItemJob[T, R], chunk: list[T]) -> ChunkResults[R]:
        def alone(item: T) -> list[R]:
            done = self._ask(job, [item])
            return done.results if done else if_died(item)

        # Which item killed a worker, if any did, shows when each is tried alone.
        return self._ask(job, chunk) or run_chunk(alone, chunk)

    def _ask(self, job: ItemJob[T, R], chunk: list[T]) -> ChunkResults[R] | None:
        """None if the worker died."""
        request, child = pickle.dumps(partial(run_chunk, job, chunk)), self._child()
        assert child.stdin
        assert child.stdout
        try:
            child.stdin.write(request)
            child.stdin.flush()
            answer: ChunkResults[R] | Exception = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            with self._lock:
                stop_child(self._children.pop(threading.get_ident()))
                if self._closed:
                    raise _ClosedError from None
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _child(self) -> ChildProcess:
        with self._lock:
            if self._closed:
                raise _ClosedError
            if (thread := threading.get_ident()) not in self._children:
                try:
                    self._children[thread] = start_child(worker)
                except OSError as error:
                    raise BatchError(f"A worker cannot be started: {error.strerror}.") from error
            return self._children[thread]


@dataclass(frozen=True)
class StreamJob(Generic[T, R]):
    """A job that is quicker `over` a run of items than on each alone."""

    over: Callable[[Iterable[T]], Iterator[R]]

    def __call__(self, item: T) -> list[R]:
        return list(self.over([item]))


def results_of(job: ItemJob[T, R], items: Iterable[T]) -> Iterator[R]:
    if isinstance(job, StreamJob):
        return job.over(items)
    return (result for item in items for result in job(item))


def run_chunk(job: ItemJob[T, R], items: Sequence[T]) -> ChunkResults[R]:
    start = time.perf_counter()
    return ChunkResults(list(results_of(job, items)), time.perf_counter() - start)


def read_ahead(items: Iterable[T], count: int, weigh: Callable[[T], int]) -> Iterator[T]:
    """The same items, but made up to `count` at a time. `weigh` gives an item's bytes."""
    rest = iter(items)
    while chunk := _next_chunk(rest, count, weigh)[0]:
        chunk.reverse()
        while chunk:
            yield chunk.pop()


def run_in_order(
    submit: Callable[[list[T]], Callable[[], ChunkResults[R]]],
    items: Iterable[T],
    workers: Callable[[], int],
    weigh: Callable[[T], int] = lambda _: 0,
) -> Iterator[R]:
    """`submit` starts a chunk and returns the way to wait for it. `weigh` gives an item's bytes."""
    rest, size, held = iter(items), 1, 0
    in_hand: deque[tuple[Callable[[], ChunkResults[R]], int, int]] = deque()
    while True:
        while len(in_hand) < CHUNKS_PER_WORKER * workers() and held < MAX_PENDING_BYTES:
            chunk, weight = _next_chunk(rest, size, weigh)
            if not chunk:
                break
            in_hand.append((submit(chunk), len(chunk), weight))
            held += weight
        if not in_hand:
            return
        wait, count, weight = in_hand.popleft()
        done = wait()
        held -= weight
        fitting = round(count * CHUNK_S / max(done.seconds, 1e-6))
        size = max(1, min(fitting, 2 * size, MAX_CHUNK_ITEMS))
        yield from done.results


def _next_chunk(items: Iterator[T], size: int, weigh: Callable[[T], int]) -> tuple[list[T], int]:
    chunk, weight = [], 0
    for item in items:
        chunk.append(item)
        weight += weigh(item)
        if len(chunk) == size or weight >= CHUNK_BYTES:
            break
    return chunk, weight


def worker_count(files: int) -> int:
    """How many workers are worth starting for so many files."""
    worth = files // FILES_PER_WORKER
    return min(worth, _usable_cores()) if worth > 1 else 1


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


def _usable_cores() -> int:
    """Those that this process may use, within a container's quota."""
    from joblib import cpu_count  # type: ignore[import-untyped,unused-ignore]

    return int(cpu_count())
