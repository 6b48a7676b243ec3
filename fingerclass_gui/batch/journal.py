"""The record that lies beside an unfinished output, and says which files its rows are of.

Its first line names the job, and each other line a file, with the length and checksum of its rows.
Rows count only as far as both files agree, so either may be cut or damaged anywhere.
"""

import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

SUFFIX = ".fcresume"

Stamp = list[int] | None


class Entry(NamedTuple):
    """A file that is done, with its `stamp` from before it was read."""

    file: str
    stamp: Stamp
    failed: bool
    rows: bytes

    def line(self) -> bytes:
        return _line([self.file, self.stamp, self.failed, len(self.rows), zlib.crc32(self.rows)])


class Job(NamedTuple):
    """All that the rows depend on but the files. `heading` is the text before the first row."""

    edition: str
    settings: list[Any]
    heading: str

    def line(self) -> bytes:
        return _line(self)


class Writer(NamedTuple):
    """An output and its journal, open at their ends."""

    output: BinaryIO
    journal: BinaryIO

    def begin(self, job: Job) -> None:
        self._write(encoded(job.heading), job.line())

    def add(self, entry: Entry) -> None:
        self._write(entry.rows, entry.line())

    def _write(self, rows: bytes, line: bytes) -> None:
        for stream, data in zip(self, (rows, line), strict=True):
            stream.write(data)
            stream.flush()


def journal_of(output: Path) -> Path:
    return output.with_name(output.name + SUFFIX)


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def stamp_of(file: str) -> Stamp:
    """What shows that a file has changed, or become readable. None if it is not there."""
    try:
        status = os.stat(file)  # noqa: PTH116 - a Path for each of a million files is slow
    except (OSError, ValueError):
        return None
    return [status.st_size, status.st_mtime_ns, status.st_mode]


def job_of(output: Path) -> Job | None:
    """The job that left this output unfinished, if one did."""
    try:
        with journal_of(output).open("rb") as journal, output.open("rb") as rows:
            job = Job(*json.loads(journal.readline()))
            heading = encoded(str(job.heading))
            return job if rows.read(len(heading)) == heading else None
    except (FileNotFoundError, ValueError, TypeError):
        return None


def entries(output: Path, job: Job) -> Iterator[Entry]:
    """The files whose rows are whole in the output, up to the first whose rows are not."""
    with journal_of(output).open("rb") as journal, output.open("rb") as rows:
        journal.readline()
        size = os.fstat(rows.fileno()).st_size
        rows.seek(len(encoded(job.heading)))
        for line in journal:
            try:
                file, stamp, failed, length, _ = json.loads(line)
                entry = Entry(str(file), stamp, failed, rows.read(min(length, size)))
            except (ValueError, TypeError):
                return
            if entry.line() != line:
                return
            yield entry


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"
