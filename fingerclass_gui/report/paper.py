"""Pages that fill from the top down. Lengths are in inches, and text is never markup."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from fingerclass_gui.report.pdf import fonts
from fingerclass_gui.report.pdf.plots import INK, LINE

WIDTH, A4_HEIGHT, MARGIN = 8.27, 11.69, 0.55
INSIDE = WIDTH - 2 * MARGIN


class Paper:
    """`y` is how far down the last of `pages` is filled. No font has the letters in `lacking`."""

    def __init__(self, height: float = A4_HEIGHT) -> None:
        self.pages: list[Figure] = []
        self.lacking: set[str] = set()
        self._height = self.y = height

    def need(self, height: float) -> None:
        """Start a new page unless this much is left."""
        if self.y + height > self._height - MARGIN:
            self.pages.append(Figure((WIDTH, self._height)))
            self.y = MARGIN

    def put(self, text: str, x: float, down: float = 0, **style: Any) -> None:
        """One line, `x` from the margin, without moving on."""
        place = (MARGIN + x) / WIDTH, 1 - (self.y + down) / self._height
        if fonts.has_right_to_left(text):  # or a name at its start would turn the whole line round
            text = "\N{LEFT-TO-RIGHT MARK}" + text
        self.pages[-1].text(*place, text, va="baseline", parse_math=False, **style)

    def row(
        self,
        cells: Sequence[str],
        widths: Sequence[float],
        texts: int = 2,
        *,
        size: float = 8,
        weight: str = "normal",
        color: str = INK,
    ) -> None:
        """Cells side by side, wrapped. After the first `texts` they stand to the right."""
        cells = [fonts.legible(cell, self.lacking) for cell in cells]
        font = _font("".join(cells), size, weight)
        leading = size * 1.45 / 72
        columns = [
            fonts.wrap(cell, width, partial(_width, font=font))
            for cell, width in zip(cells, widths, strict=True)
        ]
        for line in range(max(map(len, columns))):
            self.need(leading)
            for at, lines in enumerate(columns):
                x, side = sum(widths[: at + (at >= texts)]), "right" if at >= texts else "left"
                if line < len(lines):
                    self.put(lines[line], x, 0.75 * leading, ha=side, font=font, color=color)
            self.y += leading

    def write(self, text: str, **style: Any) -> None:
        self.row([text], [INSIDE], **style)

    def rule(self) -> None:
        y = 1 - (self.y + 0.03) / self._height
        ends = MARGIN / WIDTH, 1 - MARGIN / WIDTH
        self.pages[-1].add_artist(Line2D(ends, (y, y), color=LINE, linewidth=0.6))
        self.y += 0.08

    def axes(self, left: float, width: float, height: float, above: float, below: float) -> Axes:
        """Axes, with room above and below for their lettering."""
        self.need(above + height + below)
        self.y += above + height + below
        bottom = 1 - (self.y - below) / self._height
        box = (MARGIN + left) / WIDTH, bottom, width / WIDTH, height / self._height
        return self.pages[-1].add_axes(box)


@cache
def family(font: Path) -> str:
    """A name under which matplotlib finds this very file, and not an installed namesake."""
    name = f"FingerClass {font.stem}".replace("-", " ")
    weights = {400: font, 700: fonts.BOLD if font == fonts.REGULAR else font}
    fontManager.ttflist += [
        FontEntry(fname=str(file), name=name, weight=weight, size="scalable")
        for weight, file in weights.items()
    ]
    return name


def _font(text: str, size: float, weight: str) -> FontProperties:
    families = [family(font) for font in (fonts.REGULAR, *fonts.fonts_for(text))]
    return FontProperties(family=families, size=size, weight=weight)


def _width(text: str, font: FontProperties) -> float:
    return float(text_to_path.get_text_width_height_descent(text, font, False)[0]) / 72 + 0.05
