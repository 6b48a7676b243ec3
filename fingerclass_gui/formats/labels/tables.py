"""Finding the header in a grid of cells, and reading the rows below it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fingerclass_gui.domain.label_rows import Problem
from fingerclass_gui.domain.notations import Notation
from fingerclass_gui.formats.labels.columns import Layout, find_columns
from fingerclass_gui.formats.labels.contents import Found, check_rows
from fingerclass_gui.formats.labels.rows import RowReader
from fingerclass_gui.formats.spreadsheets import from_text

ROWS_ABOVE_HEADER = 100  # at most, not counting empty ones

Line = tuple[str, Sequence[str]]  # where it is, and its cells


class Table(NamedTuple):
    """Each of `records` has its place, its cells by column, and whether it has too many."""

    columns: dict[str, int]
    records: list[tuple[str, dict[str, str], bool]]


def find_table(lines: Iterable[Line], layout: Layout, *, even: bool) -> Table | None:
    """None if it has no header. With `even`, no row should be longer than the header."""
    filled = (line for line in lines if any(map(trimmed, line[1])))
    for _, (_, header) in zip(range(ROWS_ABOVE_HEADER + 1), filled, strict=False):
        if columns := find_columns(header, layout):
            return _table(filled, header, columns, even)
    return None


def _table(
    lines: Iterable[Line], header: Sequence[str], columns: dict[str, int], even: bool
) -> Table:
    def pick(cells: Sequence[str]) -> dict[str, str]:
        return {
            name: trimmed(cells[place]) for name, place in columns.items() if place < len(cells)
        }

    headings, records = pick(header), []
    for count, (where, cells) in enumerate(lines, 1):
        check_rows(count)
        if (record := pick(cells)) != headings:  # tables joined end to end repeat their header
            records.append((where, record, even and any(map(trimmed, cells[len(header) :]))))
    return Table(columns, records)


def labels_in(table: Table, notation: Notation | None) -> Found:
    reader = RowReader([record for _, record, _ in table.records], notation)
    yield from reader.readings
    for where, record, too_long in table.records:
        if too_long:
            sentence = "It has more cells than the header. Quote any value that holds a separator."
            yield Problem(where, sentence)
        else:
            yield reader.read(where, record)


def trimmed(cell: str) -> str:
    return from_text(cell.strip().strip("\u200b\ufeff").strip())
