"""Reading a PDF back, with another library than those that wrote it."""

from contextlib import closing

import numpy as np
import pypdfium2

# A name in each family of scripts. The Sinhala one is spelt with an invisible joiner.
NAMES = (
    "Nguyễn Łukasz",
    "Иванова",
    "Παπαδόπουλος",
    "山田さくら",
    "김민준",
    "محمد",
    "כהן",
    "प्रिया क्षितिज",
    "ศรีสุข น้ำใจ",
    "ශ්\u200dරී",
    "አበበ",
)


def pages_of(path):
    """Each page's text, with single spaces."""
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]


def text_of(path):
    return " ".join(pages_of(path))


def bookmarks_of(path):
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return {mark.get_title(): mark.get_dest().get_index() for mark in pdf.get_toc()}


def picture_of(path, per_mm):
    """The first page, as RGB."""
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return np.asarray(pdf[0].render(per_mm * 25.4 / 72).to_pil().convert("RGB"))


def left_edges(path, letters):
    """Where each of these letters first stands on the first page."""
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        page = pdf[0].get_textpage()
        found = [
            chr(pypdfium2.raw.FPDFText_GetUnicode(page, at)) for at in range(page.count_chars())
        ]
        return [page.get_charbox(found.index(letter))[0] for letter in letters]
