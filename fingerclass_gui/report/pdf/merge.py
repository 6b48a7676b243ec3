"""A PDF made in parts on the disk and then merged, so that memory holds few pages at a time."""

import os
from datetime import datetime
from pathlib import Path
from typing import cast

import pikepdf
from fpdf.fonts import TTFFont

from fingerclass_gui.report.pdf.layout import A4_HEIGHT, BOTTOM, CAPTION, INSIDE, LEFT, PageLayout
from fingerclass_gui.report.wording import SOFTWARE, printable

MAX_HELD_PAGES = 200
MAX_HELD_BYTES = 24 << 20  # of pictures; writing them takes about three times this


class PdfPart:
    """Consecutive pages of a PDF, written as they grow to `files` whose paths start with `stem`.

    `bookmarks` has the title of each section by its page, counted from 0.
    """

    def __init__(self, stem: Path, missing_letters: set[str]) -> None:
        self._stem, self._missing_letters = stem, missing_letters
        self._layout: PageLayout | None = None
        self._written = 0
        self.files: list[Path] = []
        self.bookmarks: dict[int, str] = {}

    @property
    def pages(self) -> int:
        return self._written + (self._layout.pdf.page if self._layout else 0)

    @property
    def layout(self) -> PageLayout:
        """The pages that are being filled."""
        self._layout = self._layout or PageLayout(self._missing_letters)
        return self._layout

    def begin(self, title: str, header: tuple[str, str]) -> PageLayout:
        """Start a bookmarked section on a new page, and return the layout in which to set it."""
        if self._layout:
            pdf = self._layout.pdf
            held = sum(len(cast(bytes, image["data"])) for image in pdf.image_cache.images.values())
            if pdf.page >= MAX_HELD_PAGES or held >= MAX_HELD_BYTES:
                self.flush()
        self.bookmarks[self.pages] = title
        self.layout.header = header
        self.layout.new_page()
        return self.layout

    def flush(self) -> None:
        """Write the pages that are held in memory to a further file."""
        if self._layout:
            self.files.append(self._stem.with_suffix(f".{len(self.files)}.pdf"))
            self.files[-1].write_bytes(self._layout.to_bytes())
            self._written, self._layout = self.pages, None

    def close(self) -> None:
        """Drop the pages that were not flushed, and let go of their font files."""
        for font in self._layout.pdf.fonts.values() if self._layout else ():
            if isinstance(font, TTFFont):
                font.close()
        self._layout = None


def merge_parts(
    parts: list[PdfPart], folder: Path, title: str, footer: str, made: datetime
) -> Path:
    """The parts as one file in `folder`, with bookmarks and numbered pages. Raises OSError."""
    body, footers, whole = (folder / f"{name}.pdf" for name in ("body", "footers", "whole"))
    for part in parts:
        part.flush()
    files = [file for part in parts for file in part.files]
    _qpdf("--empty", "--pages", *files, "--", body)
    for file in files:
        file.unlink()
    layout, total = PageLayout(set()), sum(part.pages for part in parts)
    pdf, top = layout.pdf, A4_HEIGHT - BOTTOM + 4
    pdf.set_title(printable(title))
    pdf.set_creator(SOFTWARE)
    pdf.set_creation_date(made)
    pdf.set_lang("en")
    for part in parts:
        for page in range(part.pages):
            layout.new_page()
            if page in part.bookmarks:
                pdf.start_section(printable(part.bookmarks[page]))
            layout.rule(top - 1)
            pdf.put(footer, LEFT, top, CAPTION)
            pdf.put(f"Page {pdf.page:,} of {total:,}", LEFT + INSIDE, top, CAPTION, align=1)
    footers.write_bytes(layout.to_bytes())
    _qpdf(footers, "--underlay", body, "--", whole)
    return whole


def _qpdf(*arguments: str | Path) -> None:
    """Run a qpdf job. Unlike pikepdf's own objects, it copies a picture only as it writes it."""
    try:
        pikepdf.Job(["qpdf", *(os.fsencode(each).decode() for each in arguments)]).run()
    except UnicodeError as error:
        raise OSError(0, "the temporary folder's name is not UTF-8; set TMPDIR") from error
    except RuntimeError as error:
        raise OSError(0, str(error)) from error
