"""Rendered pages of text, and words written on prints."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from fingerclass_gui.domain.prints import Pixels

LINES = ("NAME: SAMPLE PERSON  BORN 1970-01-31", "Class: whorl, right thumb. File no. 4471/b")


def font(size: int, file: Path | None) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(file, size) if file else ImageFont.load_default(size)


def page(
    size: int = 28,
    angle: float = 0,
    *,
    ruled: bool = False,
    dark: bool = False,
    file: Path | None = None,
    leading: float = 1.3,
    side: int = 700,
) -> Pixels:
    """A page full of type `size` px high; if `ruled`, in a table."""
    sheet = Image.new("L", (side, side), 245)
    pen, face = ImageDraw.Draw(sheet), font(size, file)
    for number, y in enumerate(np.arange(10, side, size * leading).tolist()):
        pen.text((10, y), f"{LINES[number % 2]}   " * (1 + 40 // size), 20, face)
        if ruled:
            pen.line([(0, y), (side, y)], 20, 2)
            pen.line([(number * 170, 0), (number * 170, side)], 20, 2)
    pixels = np.asarray(sheet.rotate(angle, Image.Resampling.BICUBIC, fillcolor=245))
    return 255 - pixels if dark else pixels


def written_on(
    pixels: Pixels,
    words: str,
    at: tuple[int, int],
    size: int,
    angle: float = 0,
    file: Path | None = None,
) -> tuple[Pixels, NDArray[np.bool_]]:
    """The pixels with words centred `at` (x, y), and a mask of their ink."""
    layer = Image.new("L", (pixels.shape[1], pixels.shape[0]))
    ImageDraw.Draw(layer).text(at, words, 255, font(size, file), anchor="mm")
    ink = np.asarray(layer.rotate(angle, Image.Resampling.BICUBIC, center=at)) / 255
    return (pixels * (1 - 0.9 * ink)).astype(np.uint8), ink > 0.5


def shown(picture: Pixels, pixels: Pixels) -> NDArray[np.bool_]:
    """Where a blind picture is the image itself: a mask matches a few pixels by chance."""
    return cv2.morphologyEx((picture == pixels).view("u1"), cv2.MORPH_OPEN, np.ones((3, 3))) > 0
