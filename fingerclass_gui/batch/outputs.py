"""Where a batch's rows go: a stream, or a file that an interrupted run can be resumed on."""

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from fingerclass_gui import saving
from fingerclass_gui.batch.errors import BatchError
from fingerclass_gui.batch.journal import Entry, Job, Stamp, Writer, encoded, journal_of, stamp_of
from fingerclass_gui.batch.resuming import Kept, resume
from fingerclass_gui.batch.rows import Rows
from fingerclass_gui.formats.scratch import Tally

NOTHING = Kept(0, 0)


class Streamed:
    """Every file is to do, and nothing is remembered."""

    kept = NOTHING

    def __init__(self, stream: TextIO, heading: str) -> None:
        self._stream = stream
        stream.write(heading)

    def to_do(self, files: Iterable[str]) -> Iterable[str]:
        return files

    def write(self, rows: Rows) -> None:
        self._stream.write(rows.text)
        self._stream.flush()


class Journalled:
    """Rows must be written in the order in which `to_do` gave their files."""

    def __init__(self, writer: Writer, done: Tally, kept: Kept) -> None:
        self._writer, self._done, self.kept = writer, done, kept
        self._stamps: deque[Stamp] = deque()

    def to_do(self, files: Iterable[str]) -> Iterator[str]:
        for file in itertools.filterfalse(self._done.take, files) if self.kept.files else files:
            self._stamps.append(stamp_of(file))
            yield file

    def write(self, rows: Rows) -> None:
        stamp = self._stamps.popleft()
        self._writer.add(Entry(rows.file, stamp, bool(rows.errors), encoded(rows.text)))


@contextmanager
def opened(
    output: Path | TextIO, job: Job, files: Iterable[str], tell: Callable[[str], object]
) -> Iterator[Streamed | Journalled]:
    """A file's journal is removed only if the block ends well. `files` is walked only to resume."""
    if not isinstance(output, Path):
        yield Streamed(output, job.heading)
        output.flush()
    elif not _can_have_journal(output):
        with saving.open_in_place(output) as stream:
            yield Streamed(saving.as_text_stream(stream), job.heading)
    else:
        saving.check_target(output)
        output = output.resolve()
        with _alone_on(output), closing(Tally()) as done:
            kept = resume(output, job, files, done, tell)
            with ExitStack() as stack:
                rows = stack.enter_context(saving.open_in_place(output, append=bool(kept)))
                journal = saving.open_in_place(journal_of(output), append=bool(kept), like=output)
                writer = Writer(rows, stack.enter_context(journal))
                if not kept:
                    writer.begin(job)
                yield Journalled(writer, done, kept or NOTHING)
                os.fsync(writer.output.fileno())
            journal_of(output).unlink(missing_ok=True)


def _can_have_journal(output: Path) -> bool:
    """Not a pipe or a device, nor a file in a folder where no other may be made."""
    return not saving.is_stream(output) and os.access(output.resolve().parent, os.W_OK)


@contextmanager
def _alone_on(output: Path) -> Iterator[None]:
    import filelock

    path = output.with_name(f".{output.name}.lock")
    try:
        held = filelock.FileLock(path, thread_local=False).acquire(0)
    except filelock.Timeout:
        raise BatchError(f"Another run is writing {output.name}.") from None
    try:
        with held:
            yield
    finally:
        with suppress(OSError):
            path.unlink()
