"""Running a job over many items in worker processes, any of which may die.

Each worker has pipes of its own. Workers that share a queue, as the standard library's do, can hang
the rest when one is killed in the middle of an answer.
"""

import os
import pickle
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from fingerclass_gui.batch import worker
from fingerclass_gui.batch.errors import BatchError
from fingerclass_gui.batch.ordering import Done, Job, R, T, in_order, results_of, run_chunk
from fingerclass_gui.formats import children

MOST_PER_CORE = 4  # more than one can pay on a slow share; beyond this they only fill the memory
DIED = "The process that was reading this file died."


def run_jobs(
    job: Job[T, R], items: Iterable[T], jobs: int, if_died: Job[T, R]
) -> Generator[R, None, None]:
    """The job's results for each item, in order. `if_died` answers for one that kills its worker.

    With `jobs` above 1, the job, the items and the results must be picklable.
    """
    if jobs == 1:
        yield from results_of(job, items)
        return
    jobs = min(jobs, MOST_PER_CORE * (os.cpu_count() or 1))
    pool = _Pool(jobs)
    try:
        yield from in_order(partial(pool.submit, job, if_died), items, lambda: jobs)
    finally:
        pool.close()


class _ClosedError(Exception):
    """No more work is wanted."""


class _Pool:
    """Each thread starts one process, and waits for its answers."""

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs, "batch")
        self._children: dict[int, children.Child] = {}
        self._lock, self._closed = threading.Lock(), False

    def submit(self, job: Job[T, R], if_died: Job[T, R], chunk: list[T]) -> Callable[[], Done[R]]:
        return self._threads.submit(self._run, job, if_died, chunk).result

    def close(self) -> None:
        """Work in hand is dropped, not waited for."""
        with self._lock:
            self._closed = True
            for child in self._children.values():
                child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children.values():
            children.stop(child)

    def _run(self, job: Job[T, R], if_died: Job[T, R], chunk: list[T]) -> Done[R]:
        def alone(item: T) -> list[R]:
            done = self._ask(job, [item])
            return done.results if done else if_died(item)

        # Which item killed a worker, if any did, shows when each is tried alone.
        return self._ask(job, chunk) or run_chunk(alone, chunk)

    def _ask(self, job: Job[T, R], chunk: list[T]) -> Done[R] | None:
        """None if the worker died."""
        request, child = pickle.dumps(partial(run_chunk, job, chunk)), self._child()
        assert child.stdin
        assert child.stdout
        try:
            child.stdin.write(request)
            child.stdin.flush()
            answer: Done[R] | Exception = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            with self._lock:
                children.stop(self._children.pop(threading.get_ident()))
                if self._closed:
                    raise _ClosedError from None
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _child(self) -> children.Child:
        with self._lock:
            if self._closed:
                raise _ClosedError
            if (thread := threading.get_ident()) not in self._children:
                try:
                    self._children[thread] = children.start(worker)
                except OSError as error:
                    raise BatchError(f"A worker cannot be started: {error.strerror}.") from error
            return self._children[thread]
