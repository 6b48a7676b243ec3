"""Labels in text with commas, semicolons, tabs or bars between the cells."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, pairwise

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.notations import Notation
from fingerclass_gui.formats.labels.columns import LABELS, Layout
from fingerclass_gui.formats.labels.contents import Found, check_rows
from fingerclass_gui.formats.labels.tables import Line, Table, find_table, labels_in

_END = "end"


def read(text: str, notation: Notation | None) -> Found:
    return labels_in(table_in(text, LABELS), notation)


def table_in(text: str, layout: Layout) -> Table:
    """The separator is the one that makes a header, so a `sep=;` line is passed like a title."""
    check_rows(max(text.count("\n"), text.count("\r")) - 1)
    refusal = UnreadableError(layout.advice)
    for separator in ",;\t|":
        try:
            if (found := find_table(_lines(text, separator), layout, even=True)) is not None:
                return found
        except UnreadableError as error:  # it may read well with another separator
            refusal = error
    raise refusal


def _lines(text: str, separator: str) -> Iterator[Line]:
    # An open quotation mark swallows the rows after it. It shows by swallowing this last one too.
    source = chain(io.StringIO(text, newline=""), [_END])
    rows = csv.reader(source, delimiter=separator, skipinitialspace=True)
    number, last = 0, [""]
    try:
        for number, (cells, last) in enumerate(pairwise(rows), 1):  # noqa: B007 - read below
            yield f"row {number}", cells
    except csv.Error as error:
        raise UnreadableError(
            f"A cell near line {rows.line_num} is too long. A quotation mark may be left open."
        ) from error
    if last != [_END]:
        raise UnreadableError(f"Row {number + 1} opens a quotation mark that is never closed.")
