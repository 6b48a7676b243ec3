"""How many processes to use, and keeping each to one core."""

import contextlib
import itertools
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

FILES_PER_WORKER = 40  # starting a worker costs about as much as classifying these
BYTES_PER_FILE = 200_000  # a single print's; a larger file counts as several


@cache
def use_one_thread() -> None:
    """A print is too small to share out, so keep OpenCV and BLAS to the calling thread."""
    import cv2
    from threadpoolctl import threadpool_limits

    cv2.setNumThreads(1)
    threadpool_limits(1)


def jobs_for(files: int) -> int:
    """How many workers are worth starting for so many files."""
    worth = files // FILES_PER_WORKER
    return min(worth, _cores()) if worth > 1 else 1


def with_jobs(files: Iterable[str]) -> tuple[Iterator[str], int]:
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
    return itertools.chain(first, rest), min(jobs_for(work), len(first) or 1)


def _cores() -> int:
    """Those that this process may use, within a container's quota."""
    from joblib import cpu_count  # type: ignore[import-untyped,unused-ignore]

    return int(cpu_count())
