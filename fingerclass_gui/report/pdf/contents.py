"""The tables at the front of a report, which sum each card and print up and give its page."""

from dataclasses import dataclass
from itertools import compress

from fingerclass_gui.report.pdf.sheet import INSIDE, Sheet

# By heading, the width in mm. The name takes what is left.
CARD_COLUMNS = {"Subject": 0, "NCIC": 48, "Henry": 18, "Warnings": 20}
PRINT_COLUMNS = {
    "No.": 11,
    "Name": 0,
    "Machine, untouched": 44,
    "Machine, on corrections": 38,
    "Examiners": 30,
}
PAGE_COLUMN = 10


@dataclass(frozen=True)
class Line:
    """A row of the contents, without its page, which counts from the end of the front."""

    cells: tuple[str, ...]
    page: int


def contents(
    sheet: Sheet, title: str, columns: dict[str, int], lines: list[Line], pages: int
) -> None:
    """A table without the columns that are empty. `pages` lie before those that it lists."""
    if lines:
        kept = [any(line.cells[at] for line in lines) for at in range(len(columns))]
        widths = list(compress(columns.values(), kept))
        rows = [(*compress(line.cells, kept), str(pages + line.page + 1)) for line in lines]
        rest = INSIDE - PAGE_COLUMN - sum(widths)
        sheet.heading(title)
        sheet.table((*compress(columns, kept), "Page"), rows, [width or rest for width in widths])
