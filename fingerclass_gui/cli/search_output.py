"""Where the jobs of `fingerclass search` write, and in what form."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TextIO

from fingerclass_gui import saving
from fingerclass_gui.batch.listing import listing_for
from fingerclass_gui.casework.searching.listing import Row, write_csv
from fingerclass_gui.formats.originals import is_protected, same_file


def check_output(arguments: Namespace) -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    if output := arguments.output:
        inputs = filter(None, (*arguments.paths, arguments.labels, arguments.gallery))
        if is_protected(output) or any(same_file(output, path) for path in inputs):
            what = "an image, a case, a gallery or an input"
            arguments.refuse(f"will not write over {what}: {output}")
        if not output.parent.is_dir():
            arguments.refuse(f"there is no folder {output.parent}")
        try:
            saving.check_target(output)
        except OSError as error:
            arguments.refuse(f"cannot write {output}: {error.strerror}")


def open_output(arguments: Namespace) -> AbstractContextManager[TextIO]:
    return saving.writing_text(arguments.output) if arguments.output else nullcontext(sys.stdout)


def write_rows(arguments: Namespace, keys: Sequence[str], rows: Iterable[Row], table: str) -> None:
    """The rows as CSV or JSON lines, or else the table."""
    with open_output(arguments) as stream:
        match arguments.format or listing_for(arguments.output):
            case "csv":
                write_csv(stream, keys, rows)
            case "jsonl":
                for row in rows:
                    print(json.dumps(dict(zip(keys, row, strict=True))), file=stream)
            case _:
                print(table, file=stream)
