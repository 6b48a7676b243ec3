"""What every command shows on standard error: complaints, and a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from fingerclass_gui.report.wording import printable


def warn(*lines: str) -> None:
    for line in lines:
        tqdm.write(f"fingerclass: {printable(line)}", file=sys.stderr)


@contextmanager
def progress_bar(unit: str = "it") -> Iterator[Callable[[int, int], None]]:
    """On a terminal only. It is told how much is done of what total, 0 while that is unknown.

    It starts again for each stage of a job, and work done before it started is not in its rate.
    """
    with tqdm(unit=unit, leave=False, disable=None) as bar:

        def show(done: int, total: int) -> None:
            if bar.disable:
                return
            if not bar.n or done < bar.n:
                bar.reset()
                bar.n = bar.last_print_n = bar.initial = max(0, done - 1)
            bar.total = total or None
            bar.update(done - bar.n)

        yield show
