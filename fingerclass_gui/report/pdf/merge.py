"""A long PDF made in parts on the disk, so that memory holds only one part at a time."""

import os
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, cast

import pikepdf
from fpdf.fonts import TTFFont

from fingerclass_gui.report.pdf.layout import BOTTOM, CAPTION, INSIDE, LEFT, PageLayout
from fingerclass_gui.report.wording import printable

CAUTION = "A pattern class alone can never identify a person."
PART_PAGES = 200
PART_BYTES = 24 << 20  # of pictures; writing a part takes about three times this


class Bookmark(NamedTuple):
    """A bookmark, on a page counted from 0."""

    title: str
    page: int


class PdfPart:
    """Pages in order, which go into `folder` part by part."""

    def __init__(self, folder: Path, name: str, lacking: set[str]) -> None:
        self._stem, self._lacking = folder / name, lacking
        self._sheet: PageLayout | None = None
        self._written = 0
        self.parts: list[Path] = []
        self.marks: list[Bookmark] = []

    @property
    def pages(self) -> int:
        return self._written + (self._sheet.pdf.page if self._sheet else 0)

    @property
    def sheet(self) -> PageLayout:
        """The one that is being filled."""
        self._sheet = self._sheet or PageLayout(self._lacking)
        return self._sheet

    def begin(self, title: str, running: tuple[str, str]) -> PageLayout:
        """The sheet on which to set a section, at the top of a new page."""
        if self._sheet:
            pdf = self._sheet.pdf
            held = sum(len(cast(bytes, image["data"])) for image in pdf.image_cache.images.values())
            if pdf.page >= PART_PAGES or held >= PART_BYTES:
                self.close()
        self.marks.append(Bookmark(title, self.pages))
        sheet = self.sheet
        sheet.running = running
        sheet.new_page()
        return sheet

    def close(self) -> None:
        if self._sheet:
            self.parts.append(self._stem.with_suffix(f".{len(self.parts)}.pdf"))
            self._sheet.pdf.output(str(self.parts[-1]))
            self._written, self._sheet = self.pages, None

    def discard(self) -> None:
        """Let go of the font files of pages that will not be written."""
        for font in self._sheet.pdf.fonts.values() if self._sheet else ():
            if isinstance(font, TTFFont):
                font.close()
        self._sheet = None


def merge_parts(
    quires: list[PdfPart], folder: Path, title: str, maker: str, made: datetime
) -> Path:
    """The quires as one file in `folder`, with a foot on each page. Raises OSError."""
    body, feet, whole = (folder / f"{name}.pdf" for name in ("body", "feet", "whole"))
    for quire in quires:
        quire.close()
    parts = [part for quire in quires for part in quire.parts]
    _qpdf("--empty", "--pages", *parts, "--", body)
    for part in parts:
        part.unlink()
    sheet, total = PageLayout(set()), sum(quire.pages for quire in quires)
    pdf = sheet.pdf
    pdf.set_title(printable(title))
    pdf.set_creator(maker)
    pdf.set_creation_date(made)
    pdf.set_lang("en")
    for quire in quires:
        marks = {mark.page: mark.title for mark in quire.marks}
        for page in range(quire.pages):
            sheet.new_page()
            if page in marks:
                pdf.start_section(printable(marks[page]))
            sheet.rule(BOTTOM + 3)
            pdf.put(
                f"{maker}  ·  {made:%Y-%m-%d %H:%M} UTC  ·  {CAUTION}", LEFT, BOTTOM + 4, CAPTION
            )
            pdf.put(f"Page {pdf.page:,} of {total:,}", LEFT + INSIDE, BOTTOM + 4, CAPTION, align=1)
    pdf.output(str(feet))
    _qpdf(feet, "--underlay", body, "--", whole)
    return whole


def _qpdf(*words: str | Path) -> None:
    """Unlike pikepdf's own objects, its jobs copy a picture only as they write it."""
    try:
        pikepdf.Job(["qpdf", *(os.fsencode(word).decode() for word in words)]).run()
    except UnicodeError as error:
        raise OSError(0, "the temporary folder's name is not UTF-8; set TMPDIR") from error
    except RuntimeError as error:
        raise OSError(0, str(error)) from error
