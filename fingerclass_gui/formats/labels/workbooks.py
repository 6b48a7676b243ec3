"""Labels in the sheets of an XLSX workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import Problem
from fingerclass_gui.formats.labels.columns import LABELS, Layout
from fingerclass_gui.formats.labels.contents import Found
from fingerclass_gui.formats.labels.tables import Line, Table, find_table, labels_in
from fingerclass_gui.formats.limits import check_limit

GREATEST_UNPACKED_BYTES = 200_000_000
_COLUMNS = 256  # read from each row; formatting alone can stretch a sheet to 16,384
_LAST_ROW = 1_048_576  # that a sheet can have
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"  # also the wrapper of a workbook with a password


def is_workbook(data: bytes) -> bool:
    """Raises UnreadableError for one of a kind that cannot be read."""
    if data.startswith(_OLD_EXCEL):
        raise UnreadableError(
            "The workbook is in the old XLS format or has a password. Save it as plain XLSX or CSV."
        )
    return data.startswith(b"PK\x03\x04")


def read(data: bytes) -> Found:
    for table in tables_in(data, LABELS):
        yield from labels_in(table) if isinstance(table, Table) else [table]


def tables_in(data: bytes, layout: Layout) -> list[Table | Problem]:
    """Every sheet that has a header is read, but a hidden one is only reported."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
        check_limit(size, GREATEST_UNPACKED_BYTES, "bytes when unpacked")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # of features it would not save
            return _sheets(data, layout)
    except UnreadableError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise
        raise UnreadableError(
            "The file is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV."
        ) from error


def _sheets(data: bytes, layout: Layout) -> list[Table | Problem]:
    from openpyxl import load_workbook

    found: list[Table | Problem] = []
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
        several = len(book.worksheets) > 1
        for sheet in book.worksheets:
            name = f'sheet "{sheet.title}"'
            lines = _lines(sheet, f"{name}, " if several else "")
            if table := find_table(lines, layout, even=False):
                shown = sheet.sheet_state == "visible"
                found.append(table if shown else Problem(name, "It is hidden, so it was not read."))
    if not found:
        raise UnreadableError(layout.advice)
    return found


def _lines(sheet: Any, prefix: str) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the rows short
    for number, cells in zip(range(1, _LAST_ROW + 1), sheet.iter_rows(), strict=False):
        yield f"{prefix}row {number}", [_text(cell) for cell in cells[:_COLUMNS]]


def _text(cell: Any) -> str:
    """A cell as it is shown: the file 0012 is stored as the number 12, with the format 0000."""
    value = cell.value
    if type(value) in (int, float) and value % 1 == 0:
        zeros = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return "" if value is None else str(value)
