"""What the commands share: warnings and a progress bar on stderr, and checking an output."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from fingerclass_gui import saving
from fingerclass_gui.cli.arguments import WrongCallError
from fingerclass_gui.domain.progress import Progress
from fingerclass_gui.report.wording import printable


def warn(*lines: str) -> None:
    """Write each line to stderr, above any progress bar, with control characters escaped."""
    for line in lines:
        tqdm.write(f"fingerclass: {printable(line)}", file=sys.stderr)


@contextmanager
def progress_bar(unit: str = "it") -> Iterator[Progress]:
    """A `Progress` that draws a bar, on a terminal only. A total of 0 is one not yet known.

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


def require_writable(path: Path) -> None:
    """Raise WrongCallError if an output could not be saved here, before any work is spent on it."""
    try:
        saving.check_target(path)
    except OSError as error:
        raise WrongCallError(f"cannot write {path}: {error.strerror}") from error
