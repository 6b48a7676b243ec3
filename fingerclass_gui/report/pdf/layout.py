"""REWRITE THIS DOCSTRING.

One line of text in any script, shaped, in its direction, and searchable.

A4 pages that fill from the top down. Lengths are in mm, and text is never markup.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from fpdf import FPDF

from fingerclass_gui.report.pdf import fonts

MM_PER_POINT = 25.4 / 72
BLACK, MUTED, RULE, WHITE = 0, 70, 170, 255  # greys that survive a photocopier
_ALL_BUT_JOINERS = [(0, 0x200B), (0x200E, 0xFFFF)]
_CLUSTER_SPANS = re.compile(r"/Span <</ActualText <\w+>>> BDC |EMC ")

LEFT, INSIDE, TOP, BOTTOM = 20.0, 174.0, 22.0, 277.0  # the left margin leaves room for binding
PAD = 0.8  # above and below a row of a table
GUTTER = 3.0
KEPT = 10  # lines of a row that stay on one page
_Cells = Sequence[str]


@dataclass(frozen=True)
class TextStyle:
    size: float = 8.5  # points
    bold: bool = False
    grey: int = BLACK

    @property
    def leading(self) -> float:
        return 1.38 * self.size * MM_PER_POINT


BODY, STRONG, LABEL = TextStyle(), TextStyle(bold=True), TextStyle(grey=MUTED)
SMALL, CAPTION, HEAD = TextStyle(7.5), TextStyle(7.5, grey=MUTED), TextStyle(7.5, bold=True)
TITLE, LARGE, SECTION = (
    TextStyle(17, bold=True),
    TextStyle(12, bold=True),
    TextStyle(10.5, bold=True),
)


class Pdf(FPDF):
    """A4, in mm. Its lines must have been through `fonts.legible`."""

    def __init__(self) -> None:
        super().__init__()
        self._last_font: str | None = None
        self._spelling = ""
        self.set_auto_page_break(False)
        self.alias_nb_pages("")  # or "{nb}" in a name would become the number of pages
        self.c_margin = 0
        self.add_font("text", "", fonts.REGULAR, unicode_range=_ALL_BUT_JOINERS)
        self.add_font("text", "B", fonts.BOLD, unicode_range=_ALL_BUT_JOINERS)

    def put(
        self, line: str, x: float, top: float, style: TextStyle = BODY, align: float = 0
    ) -> None:
        """`align` is the share of the line that lies left of `x`."""
        x -= align and align * self.measure(line, style)
        if not self._choose(line, style):  # on the baseline that `cell` would take
            self.text(x, top + style.leading / 2 + 0.3 * self.font_size, line)
            return
        self.set_xy(x, top)
        self._spelling = line if _is_reordered(line) else ""
        self.cell(h=style.leading, text=line)
        self._spelling = ""

    def measure(self, line: str, style: TextStyle) -> float:
        if self._choose(line, style):
            return self.get_string_width(line)
        assert self.current_font
        return self.current_font.get_text_width(line, style.size, None)[1] * MM_PER_POINT

    def get_fallback_font(self, char: str, style: str = "") -> str | None:
        """A joiner stays in the font of the letter before it, or it would join nothing."""
        if not (char in fonts.JOINERS and self._last_font):
            self._last_font = super().get_fallback_font(char, style)
        return self._last_font

    def _out(self, s: str | bytes) -> None:
        # Readers order glyphs by their places, which scrambles Thai and Indic vowels. So the
        # line's spelling is given whole, in place of fpdf2's for clusters: spans cannot nest.
        if self._spelling and isinstance(s, str) and " Tj" in s:
            spelling = self._spelling.encode("utf-16-be").hex()
            s = f"/Span <</ActualText <FEFF{spelling}>>> BDC {_CLUSTER_SPANS.sub('', s)} EMC"
        super()._out(s)

    def _choose(self, line: str, style: TextStyle) -> bool:
        """Set the fonts for a line. Returns whether it is shaped, which is far slower."""
        shaped, self._last_font = not fonts.is_plain(line), None
        self.set_font("text", "B" * style.bold, style.size)
        self.set_text_color(style.grey)
        if shaped:
            others = {font.stem.lower(): font for font in fonts.fonts_for(line)}
            for name in others.keys() - self.fonts.keys():
                self.add_font(name, "", others[name])
            self.set_fallback_fonts(list(others), exact_match=False)
        # A line runs from left to right, whichever script it starts with.
        self.set_text_shaping(shaped, direction="ltr", features={"liga": False})
        return shaped


def _is_reordered(line: str) -> bool:
    """Whether it has vowel signs or accents, and nothing that runs from right to left."""
    marked = any(unicodedata.category(c).startswith("M") for c in line)
    return marked and not fonts.has_right_to_left(line)


class PageLayout:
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

    def lines(self, text: str, width: float, style: TextStyle = BODY) -> list[str]:
        parts = (fonts.legible(part, self.lacking) for part in text.split("\n"))
        return [
            line
            for part in parts
            for line in fonts.wrap(part, width, lambda s: self.pdf.measure(s, style))
        ]

    def clipped(self, text: str, width: float, style: TextStyle) -> str:
        """One line, for a name that stands in full elsewhere."""
        line = fonts.legible(text[: fonts.MAX_LINE_LENGTH], self.lacking)
        while self.pdf.measure(line, style) > width:
            line = line[: int(len(line) * 0.9) - 1] + "…"
        return line

    def write(self, text: str, style: TextStyle = BODY, after: float = 1.2) -> None:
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

    def facts(self, rows: Sequence[_Cells], names: float = 32) -> None:
        """Names with their values. One without a value is left out."""
        for row in rows:
            if row[1]:
                self._row(row, (names, INSIDE - names), (LABEL, BODY), pad=0.35)

    def table(
        self,
        head: _Cells,
        rows: Sequence[_Cells],
        widths: Sequence[float],
        style: TextStyle = SMALL,
    ) -> None:
        """The last column takes the room that `widths` leave. The head is on every page."""
        widths = [*widths, INSIDE - sum(widths)]
        self.need(4 * style.leading)
        self.head(head, widths)
        for row in rows:
            self.row(head, row, widths, style)

    def head(self, head: _Cells, widths: Sequence[float]) -> None:
        if any(head):
            self._row(head, widths, [HEAD] * len(widths))
            self.rule(self.y, MUTED)

    def row(
        self, head: _Cells, row: _Cells, widths: Sequence[float], style: TextStyle = SMALL
    ) -> None:
        self._row(row, widths, [style] * len(widths), head)
        self.rule(self.y)

    def rule(self, y: float, grey: int = RULE, width: float = 0.1) -> None:
        self.pdf.set_draw_color(grey)
        self.pdf.set_line_width(width)
        self.pdf.line(LEFT, y, LEFT + INSIDE, y)

    def _row(
        self,
        cells: _Cells,
        widths: Sequence[float],
        styles: Sequence[TextStyle],
        head: _Cells = (),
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
