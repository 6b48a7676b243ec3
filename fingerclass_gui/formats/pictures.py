"""Ordinary picture files, through Pillow, as 8-bit grey the way a viewer shows them."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.formats import limits

FORMATS = ("PNG", "JPEG", "BMP", "PPM", "TIFF")


def read_pictures(file: BinaryIO) -> Iterator[tuple[Pixels, float | None]]:
    """The pixels and tagged resolution of the picture, or of each page of a TIFF."""
    with Image.open(file, formats=FORMATS) as image:
        pages = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        total = 0
        for number, page in enumerate(pages, 1):
            total += page.width * page.height
            limits.check_limit(number, limits.GREATEST_PAGES, "pages")
            limits.check_limit(total, limits.GREATEST_FILE_PIXELS, "pixels in all")
            size = page.width * page.height
            limits.check_limit(size, limits.GREATEST_PIXELS, "pixels in one image")
            ppi = _tagged_ppi(page)
            if page.getexif().get(ExifTags.Base.Orientation, 1) != 1:
                page = ImageOps.exif_transpose(page)
            yield _grey(page), ppi


def encode(pixels: Pixels, kind: str, **options: object) -> bytes:
    """A picture file's content, with no metadata but what `options` give."""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, **options)
    return buffer.getvalue()


def _grey(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        # Deep images seldom say how many of their bits are used, so stretch what is there, but
        # for a few stray pixels.
        levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        low, high = np.percentile(levels, (0.01, 99.99)).tolist()
        levels = np.clip((levels - low) * (255 / (high - low or 1)), 0, 255)
        return np.asarray(np.rint(levels), np.uint8)
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return np.asarray(image.convert("L"))


def _tagged_ppi(image: Image.Image) -> float | None:
    across, down = (float(ppi) for ppi in image.info.get("dpi", (0, 0)))
    # Most formats store pixels per metre or centimetre, which turns 500 into 499.999.
    return float(round(across)) if abs(across - down) < 0.02 * across else None
