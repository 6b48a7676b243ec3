"""One file's results as text, made in the worker so that the parent only has to write it."""

import io
from typing import NamedTuple

from fingerclass_gui.domain.verdict import Result, Status
from fingerclass_gui.formats.listings import LISTINGS, name_of


class Rows(NamedTuple):
    """`errors` and `notes` are lines for a person, each starting with the name of its print."""

    file: str
    text: str
    errors: tuple[str, ...]
    notes: tuple[str, ...]


def heading_of(listing: str) -> str:
    stream = io.StringIO()
    LISTINGS[listing](stream)
    return stream.getvalue()


def rows_of(listing: str, results: list[Result]) -> list[Rows]:
    stream = io.StringIO()
    write, start = LISTINGS[listing](stream), stream.tell()
    errors, notes = [], dict[str, str]()
    for result in results:
        write(result)
        if result.status is Status.ERROR:
            errors.append(f"{name_of(result)}: {result.error}")
        for note in result.source.stored.notes if result.source else ():
            notes.setdefault(note, f"{name_of(result)}: {note}")  # once for all that it is true of
    return [Rows(results[0].file, stream.getvalue()[start:], tuple(errors), tuple(notes.values()))]
