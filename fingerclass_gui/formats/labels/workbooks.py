"""Labels in the sheets of an XLSX workbook."""

import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from typing import IO, Any
from xml.parsers import expat

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import RowProblem
from fingerclass_gui.formats.labels.tables import GridRow, ParsedTable, TableSchema, find_table
from fingerclass_gui.formats.limits import check_limit, limit_error

MAX_UNPACKED_BYTES = 200_000_000
_MAX_COLUMNS = 256  # read from each row; formatting alone can stretch a sheet to 16,384
_MAX_CELL_LENGTH = 1024  # characters that are read; one shared string can fill every cell
_MAX_ROWS = 4 * 1_048_576  # in all sheets, empty ones too; one sheet can have a quarter
# Limits on XML elements. openpyxl builds a row or a shared string whole, then keeps little of it.
# It keeps all the rest: styles, merged cells, links.
_MAX_IN_ROW = 100_000  # a sheet has 16,384 columns, and a cell takes up to four elements
_MAX_KEPT = 500_000
_MAX_ROWS_AND_STRINGS = 2_500_000
_MAX_ELEMENTS = 12_000_000
_MAX_TAG_BYTES = 4_000_000  # bytes
_USUAL_ATTRIBUTES = 16  # of one element; each one more counts as an element that is kept
_MAX_OPENINGS = 2000  # a sheet is opened twice
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"  # also the wrapper of a workbook with a password


def is_workbook(data: bytes) -> bool:
    """Whether the content is an XLSX workbook's. Raises UnreadableError for XLS or a password."""
    if data.startswith(_OLD_EXCEL):
        raise UnreadableError(
            "The workbook is in the old XLS format or has a password. Save it as plain XLSX or CSV."
        )
    return data.startswith(b"PK\x03\x04")


def workbook_tables(data: bytes, schema: TableSchema) -> list[ParsedTable | RowProblem]:
    """The table of each sheet that has a header, or a problem if it is hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
        check_limit(size, MAX_UNPACKED_BYTES, "bytes when unpacked")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # of features it would not save
            return _sheets(data, schema)
    except UnreadableError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise
        raise UnreadableError(
            "The file is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV."
        ) from error


class _CheckedArchive(zipfile.ZipFile):
    """Counts the XML elements of each part before it is read, in constant memory.

    A few kilobytes can unpack to millions of elements, each of which openpyxl makes an object of.
    """

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self._opened: Counter[str] = Counter()
        self._depth = self._in_row = self._kept = self._rows = self._elements = 0

    def open(self, name: Any, *args: Any, **options: Any) -> IO[bytes]:
        self._opened[name] += 1
        check_limit(self._opened.total(), _MAX_OPENINGS, "parts")
        if self._opened[name] % 2:  # a part that many sheets share counts for each
            parser = expat.ParserCreate(namespace_separator=" ")
            parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
            parser.EntityDeclHandler = self._refuse_entity
            with super().open(name) as part:
                while block := part.read(1 << 20):
                    parser.Parse(block)
                    check_limit(
                        part.tell() - parser.CurrentByteIndex, _MAX_TAG_BYTES, "bytes in a tag"
                    )
        return super().open(name, *args, **options)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(attributes) > _USUAL_ATTRIBUTES:
            self._keep(len(attributes) - _USUAL_ATTRIBUTES)
        self._elements += 1
        if self._depth:
            self._depth += 1
            self._in_row += 1
            if self._in_row > _MAX_IN_ROW:
                raise limit_error(_MAX_IN_ROW, "cells and their parts in one row")
        elif tag.endswith(("/main row", "/main si")):
            self._depth, self._in_row, self._rows = 1, 0, self._rows + 1
            check_limit(self._rows, _MAX_ROWS_AND_STRINGS, "rows and different texts")
            check_limit(self._elements, _MAX_ELEMENTS, "cells and their parts")
        else:
            self._keep(1)

    def _keep(self, elements: int) -> None:
        self._kept += elements
        check_limit(self._kept, _MAX_KEPT, "styles, merged cells, links and the like")

    def _end(self, _: str) -> None:
        if self._depth:
            self._depth -= 1

    def _refuse_entity(self, *_: object) -> None:
        raise expat.ExpatError("A workbook declares no entities.")


def _sheets(data: bytes, schema: TableSchema) -> list[ParsedTable | RowProblem]:
    from openpyxl.reader.excel import ExcelReader

    found: list[ParsedTable | RowProblem] = []
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    reader.archive = _CheckedArchive(data)
    reader.read()
    with closing(reader.wb) as book:
        several, counter = len(book.worksheets) > 1, count(1)
        for sheet in book.worksheets:
            name = f'sheet "{sheet.title}"'
            lines = _sheet_rows(sheet, f"{name}, " if several else "", counter)
            if table := find_table(lines, schema, even=False):
                shown = sheet.sheet_state == "visible"
                found.append(
                    table if shown else RowProblem(name, "It is hidden, so it was not read.")
                )
    if not found:
        raise UnreadableError(schema.advice)
    return found


def _sheet_rows(sheet: Any, prefix: str, counter: Iterator[int]) -> Iterator[GridRow]:
    """The rows that have a value. `counter` numbers the rows of the whole workbook."""
    from openpyxl.cell.read_only import EMPTY_CELL

    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the rows short
    previous = None
    for number, cells in enumerate(sheet.iter_rows(max_col=_MAX_COLUMNS), 1):
        check_limit(next(counter), _MAX_ROWS, "rows, counting empty ones")
        if cells is not previous:  # every missing row is one and the same tuple
            previous = cells
            texts = ["" if cell is EMPTY_CELL else _shown_text(cell) for cell in cells]
            if any(texts):
                yield f"{prefix}row {number}", texts


def _shown_text(cell: Any) -> str:
    """A cell as it is shown: the file 0012 is stored as the number 12, with the format 0000."""
    value = cell.value
    if type(value) in (int, float) and value % 1 == 0:
        zeros = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return "" if value is None else str(value)[:_MAX_CELL_LENGTH]
