"""Which font draws which letter, and how text is broken into lines, for every PDF and picture."""

import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import matplotlib
import uharfbuzz
from matplotlib.font_manager import findSystemFonts

from fingerclass_gui.formats.bundled import RESOURCES

_SHIPPED = RESOURCES / "fonts"
REGULAR, BOLD = _SHIPPED / "NotoSans-Regular.ttf", _SHIPPED / "NotoSans-Bold.ttf"
_SYMBOLS = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf"
_CJK = _SHIPPED / "wqy-microhei.ttc"
# They are unprintable to Python, but Persian, Sinhala and Malayalam are spelt with them.
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
MAX_LINE_LENGTH = 200  # letters: more than a line ever holds
MAX_LETTERS_NAMED = 5  # letters in the message on missing fonts


def fonts_for(text: str) -> list[Path]:
    """The fonts that `text` needs besides the regular one, in the order in which to try them."""
    return sorted({font for c in text if (font := font_of(c))} - {REGULAR}, key=_rank)


@cache
def font_of(letter: str) -> Path | None:
    """The first font that has the letter, if any does.

    Shipped fonts come first, so that a report is the same on every computer if it can be.
    """
    if letter in JOINERS:  # for one that follows no script of its own
        return _SYMBOLS
    return next((font for font in _fonts() if ord(letter) in _letters(font)), None)


def is_plain(text: str) -> bool:
    """Whether the regular font has all of it, and no letter depends on its neighbours."""
    return text.isascii() or all(
        font_of(c) == REGULAR and unicodedata.category(c)[0] not in "MC" for c in set(text)
    )


def is_reordered(text: str) -> bool:
    """Whether it has vowel signs or accents, and nothing that runs from right to left."""
    marked = any(unicodedata.category(c).startswith("M") for c in text)
    return marked and not any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)


def legible(text: str, missing: set[str]) -> str:
    """Text in which every character shows. One that cannot is spelt out, as "\\u202e".

    Letters that no font has are added to `missing`.
    """
    if text.isascii() and text.isprintable():
        return text
    letters = []
    for each in text:
        shows = each.isprintable() or each in JOINERS or unicodedata.category(each) == "Zs"
        if shows and not font_of(each):
            shows = False
            missing.add(each)
        letters.append(each if shows else ascii(each)[1:-1])
    return "".join(letters)


def font_advice(missing: set[str]) -> str:
    """What to do about letters that no font has, or nothing if there are none."""
    if not missing:
        return ""
    names = [f"{c!a} ({unicodedata.name(c, 'unnamed').lower()})" for c in sorted(missing)]
    some = ", ".join(names[:MAX_LETTERS_NAMED]).replace("'", "")
    if len(names) > MAX_LETTERS_NAMED:
        some += ", and others"
    return (
        f"No font on this computer has {some}, so each is written as its Unicode number. Install"
        " the Noto font of that script (on Debian: fonts-noto-core or fonts-noto-cjk, and"
        " fonts-hanazono for rare Han characters), start FingerClass again and save anew."
    )


def wrap(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Lines no wider than `width`, broken at a space if they can be, never before an accent."""
    lines, start = [], 0
    while rest := text[start : start + MAX_LINE_LENGTH + 1]:
        end = min(len(rest), MAX_LINE_LENGTH)
        while end > 1 and (over := measure(rest[:end]) / width) > 1:
            end = min(end - 1, max(1, int(end / over)))
        if end < len(rest) and " " in rest[1 : end + 1]:
            end = rest.rindex(" ", 1, end + 1)
        while 1 < end < len(rest) and unicodedata.category(rest[end]).startswith("M"):
            end -= 1
        lines.append(rest[:end])
        start += len(rest) - len(rest[end:].lstrip(" "))
    return lines


def _fonts() -> Iterator[Path]:
    yield from _shipped()
    yield from _installed()


def _rank(font: Path) -> int:
    return next(rank for rank, each in enumerate(_fonts()) if each == font)


@cache
def _shipped() -> list[Path]:
    scripts = sorted(set(_SHIPPED.glob("*.ttf")) - {REGULAR, BOLD})
    return [REGULAR, *scripts, _SYMBOLS, _CJK]


@cache
def _installed() -> list[Path]:
    """The computer's outline fonts, but no "last resort" one, which has a box for every letter."""
    paths = sorted(map(Path, findSystemFonts()), key=lambda path: ("Bold" in path.name, path))
    return [
        path
        for path in paths
        if "lastresort" not in path.name.lower()
        and {"glyf", "CFF "} & (tables := set(_face(path).table_tags))
        and not {"CBDT", "COLR", "sbix", "SVG "} & tables
    ]


@cache
def _letters(font: Path) -> uharfbuzz.Set:
    return _face(font).unicodes


def _face(font: Path) -> uharfbuzz.Face:
    return uharfbuzz.Face(uharfbuzz.Blob.from_file_path(font))
