"""One line of text in any script, shaped, in its direction, and searchable."""

import re
import unicodedata
from dataclasses import dataclass

from fpdf import FPDF

from fingerclass_gui.report import fonts

MM_PER_POINT = 25.4 / 72
BLACK, MUTED, RULE, WHITE = 0, 70, 170, 255  # greys that survive a photocopier
_ALL_BUT_JOINERS = [(0, 0x200B), (0x200E, 0xFFFF)]
_CLUSTER_SPANS = re.compile(r"/Span <</ActualText <\w+>>> BDC |EMC ")


@dataclass(frozen=True)
class Style:
    size: float = 8.5  # points
    bold: bool = False
    grey: int = BLACK

    @property
    def leading(self) -> float:
        return 1.38 * self.size * MM_PER_POINT


BODY, STRONG, LABEL = Style(), Style(bold=True), Style(grey=MUTED)
SMALL, CAPTION, HEAD = Style(7.5), Style(7.5, grey=MUTED), Style(7.5, bold=True)
TITLE, LARGE, SECTION = Style(17, bold=True), Style(12, bold=True), Style(10.5, bold=True)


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

    def put(self, line: str, x: float, top: float, style: Style = BODY, align: float = 0) -> None:
        """`align` is the share of the line that lies left of `x`."""
        x -= align and align * self.measure(line, style)
        if not self._choose(line, style):  # on the baseline that `cell` would take
            self.text(x, top + style.leading / 2 + 0.3 * self.font_size, line)
            return
        self.set_xy(x, top)
        self._spelling = line if _is_reordered(line) else ""
        self.cell(h=style.leading, text=line)
        self._spelling = ""

    def measure(self, line: str, style: Style) -> float:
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

    def _choose(self, line: str, style: Style) -> bool:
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
    return marked and not fonts.runs_leftward(line)
