"""Where the jobs of `fingerclass search` write, and in what form."""

import csv
import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TextIO

from tqdm import tqdm

from fingerclass_gui.casework.searching.progress import Progress
from fingerclass_gui.cli.paths import same_file
from fingerclass_gui.formats.originals import is_protected
from fingerclass_gui.formats.spreadsheets import as_text
from fingerclass_gui.report.text import printable

Row = Sequence[str | int | float | None]
_FORMAT_BY_SUFFIX = {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl"}


def warn(*lines: str) -> None:
    for line in lines:
        tqdm.write(f"fingerclass: {printable(line)}", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar, which starts again for each stage of a job."""
    with tqdm(leave=False, disable=None) as bar:

        def show(done: int, total: int) -> None:
            if total != bar.total or done < bar.n:
                bar.reset(total)
            bar.update(done - bar.n)

        yield show


def check_output(arguments: Namespace) -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    if output := arguments.output:
        inputs = filter(None, (*arguments.paths, arguments.labels, arguments.gallery))
        if is_protected(output) or any(same_file(output, path) for path in inputs):
            what = "an image, a case, a gallery or an input"
            arguments.refuse(f"will not write over {what}: {output}")
        if not output.parent.is_dir():
            arguments.refuse(f"there is no folder {output.parent}")


def open_output(arguments: Namespace) -> AbstractContextManager[TextIO]:
    if not arguments.output:
        return nullcontext(sys.stdout)
    stream: TextIO = arguments.output.open(
        "w", encoding="utf-8", errors="backslashreplace", newline=""
    )
    return stream


def write_rows(arguments: Namespace, keys: Sequence[str], rows: Iterable[Row], table: str) -> None:
    """The rows as CSV or JSON lines, or else the table."""
    suffix = arguments.output.suffix.lower() if arguments.output else ""
    with open_output(arguments) as stream:
        match arguments.format or _FORMAT_BY_SUFFIX.get(suffix):
            case "csv":
                writer = csv.writer(stream, lineterminator="\n")
                writer.writerow(keys)
                for row in rows:
                    writer.writerow(as_text(c) if isinstance(c, str) else c for c in row)
            case "jsonl":
                for row in rows:
                    print(json.dumps(dict(zip(keys, row, strict=True))), file=stream)
            case _:
                print(table, file=stream)
