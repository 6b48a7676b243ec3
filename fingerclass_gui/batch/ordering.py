"""Handing out items in chunks and taking the results in order, with bounded work in hand."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

CHUNK_S = 0.1  # of work: long beside handing it out, and short beside waiting for the last one
GREATEST_CHUNK = 32  # items
CHUNKS_PER_WORKER = 4  # in hand, so that one slow file does not leave the others idle at once
CHUNK_BYTES = 4 << 20  # these two are passed by one item at most
BYTES_IN_HAND = 512 << 20

T = TypeVar("T")
R = TypeVar("R")
Job = Callable[[T], list[R]]


class Done(NamedTuple, Generic[R]):
    """A chunk's results, and the time that they took."""

    results: list[R]
    seconds: float


@dataclass(frozen=True)
class Streamed(Generic[T, R]):
    """A job that is quicker `over` a run of items than on each alone."""

    over: Callable[[Iterable[T]], Iterator[R]]

    def __call__(self, item: T) -> list[R]:
        return list(self.over([item]))


def results_of(job: Job[T, R], items: Iterable[T]) -> Iterator[R]:
    if isinstance(job, Streamed):
        return job.over(items)
    return (result for item in items for result in job(item))


def run_chunk(job: Job[T, R], items: Sequence[T]) -> Done[R]:
    start = time.perf_counter()
    return Done(list(results_of(job, items)), time.perf_counter() - start)


def ahead(items: Iterable[T], count: int, weigh: Callable[[T], int]) -> Iterator[T]:
    """The same items, but made up to `count` at a time. `weigh` gives an item's bytes."""
    rest = iter(items)
    while chunk := _take(rest, count, weigh)[0]:
        chunk.reverse()
        while chunk:
            yield chunk.pop()


def in_order(
    submit: Callable[[list[T]], Callable[[], Done[R]]],
    items: Iterable[T],
    workers: Callable[[], int],
    weigh: Callable[[T], int] = lambda _: 0,
) -> Iterator[R]:
    """`submit` starts a chunk and returns the way to wait for it. `weigh` gives an item's bytes."""
    rest, size, held = iter(items), 1, 0
    in_hand: deque[tuple[Callable[[], Done[R]], int, int]] = deque()
    while True:
        while len(in_hand) < CHUNKS_PER_WORKER * workers() and held < BYTES_IN_HAND:
            chunk, weight = _take(rest, size, weigh)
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
        size = max(1, min(fitting, 2 * size, GREATEST_CHUNK))
        yield from done.results


def _take(items: Iterator[T], size: int, weigh: Callable[[T], int]) -> tuple[list[T], int]:
    chunk, weight = [], 0
    for item in items:
        chunk.append(item)
        weight += weigh(item)
        if len(chunk) == size or weight >= CHUNK_BYTES:
            break
    return chunk, weight
