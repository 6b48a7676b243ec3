"""A4 pages that fill from the top down. Lengths are in mm, and text is never markup."""

from collections.abc import Sequence
from itertools import accumulate

from fingerclass_gui.report import fonts
from fingerclass_gui.report.pdf.lettering import (
    BLACK,
    BODY,
    CAPTION,
    HEAD,
    LABEL,
    MUTED,
    RULE,
    SECTION,
    SMALL,
    Pdf,
    Style,
)

LEFT, INSIDE, TOP, BOTTOM = 20.0, 174.0, 22.0, 277.0  # the left margin leaves room for binding
PAD = 0.8  # above and below a row of a table
GUTTER = 3.0
KEPT = 10  # lines of a row that stay on one page
Row = Sequence[str]


class Sheet:
    """`y` is how far down the page is filled. `lacking` gathers the letters that no font has."""

    def __init__(self, lacking: set[str]) -> None:
        self.pdf, self.y, self.lacking = Pdf(), TOP, lacking
        self.running: tuple[str, str] = ("", "")  # the head of each page, left and right

    def new_page(self) -> None:
        self.pdf.add_page()
        self.y = TOP
        if any(self.running):
            left, right = (self.clipped(side, INSIDE / 2 - 2, CAPTION) for side in self.running)
            self.pdf.put(left, LEFT, 11, CAPTION)
            self.pdf.put(right, LEFT + INSIDE, 11, CAPTION, align=1)
            self.rule(15.5)

    def need(self, height: float) -> bool:
        """Start a new page unless this much is left, and say whether it did."""
        if full := self.y + height > BOTTOM:
            self.new_page()
        return full

    def lines(self, text: str, width: float, style: Style = BODY) -> list[str]:
        parts = (fonts.legible(part, self.lacking) for part in text.split("\n"))
        return [
            line
            for part in parts
            for line in fonts.wrap(part, width, lambda s: self.pdf.measure(s, style))
        ]

    def clipped(self, text: str, width: float, style: Style) -> str:
        """One line, for a name that stands in full elsewhere."""
        line = fonts.legible(text[: fonts.LONGEST_LINE], self.lacking)
        while self.pdf.measure(line, style) > width:
            line = line[: int(len(line) * 0.9) - 1] + "…"
        return line

    def write(self, text: str, style: Style = BODY, after: float = 1.2) -> None:
        for line in self.lines(text, INSIDE, style):
            self.need(style.leading)
            self.pdf.put(line, LEFT, self.y, style)
            self.y += style.leading
        self.y += after

    def heading(self, title: str, keep: float = 16) -> None:
        """A section's title, on the same page as `keep` mm of what follows."""
        self.y += 4 * (self.y > TOP)
        self.need(SECTION.leading + keep)
        self.write(title, SECTION, 0.3)
        self.rule(self.y, BLACK, 0.3)
        self.y += 0.8

    def facts(self, rows: Sequence[Row], names: float = 32) -> None:
        """Names with their values. One without a value is left out."""
        for row in rows:
            if row[1]:
                self._row(row, (names, INSIDE - names), (LABEL, BODY), pad=0.35)

    def table(
        self, head: Row, rows: Sequence[Row], widths: Sequence[float], style: Style = SMALL
    ) -> None:
        """The last column takes the room that `widths` leave. The head is on every page."""
        widths = [*widths, INSIDE - sum(widths)]
        self.need(4 * style.leading)
        self.head(head, widths)
        for row in rows:
            self.row(head, row, widths, style)

    def head(self, head: Row, widths: Sequence[float]) -> None:
        if any(head):
            self._row(head, widths, [HEAD] * len(widths))
            self.rule(self.y, MUTED)

    def row(self, head: Row, row: Row, widths: Sequence[float], style: Style = SMALL) -> None:
        self._row(row, widths, [style] * len(widths), head)
        self.rule(self.y)

    def rule(self, y: float, grey: int = RULE, width: float = 0.1) -> None:
        self.pdf.set_draw_color(grey)
        self.pdf.set_line_width(width)
        self.pdf.line(LEFT, y, LEFT + INSIDE, y)

    def _row(
        self,
        cells: Row,
        widths: Sequence[float],
        styles: Sequence[Style],
        head: Row = (),
        pad: float = PAD,
    ) -> None:
        rooms = [*(width - GUTTER for width in widths[:-1]), widths[-1]]
        columns = [self.lines(*cell) for cell in zip(cells, rooms, styles, strict=True)]
        count, leading = max(map(len, columns)), max(style.leading for style in styles)
        if self.need(min(count, KEPT) * leading + 2 * pad):
            self.head(head, widths)
        self.y += pad
        lefts = list(accumulate(widths[:-1], initial=LEFT))
        for start in range(0, count, KEPT):  # a cell's lines follow each other, for copying
            self.need(min(count - start, KEPT) * leading)
            for x, lines, style in zip(lefts, columns, styles, strict=True):
                for at, line in enumerate(lines[start : start + KEPT]):
                    self.pdf.put(line, x, self.y + at * leading, style)
            self.y += min(count - start, KEPT) * leading
        self.y += pad
