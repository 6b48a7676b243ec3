"""The quick PNG decoder gives what Pillow does, and leaves to it what it does not know."""

import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from fingerclass_gui.formats.decoding.client import decode_picture
from fingerclass_gui.formats.decoding.png import plain_png
from fingerclass_gui.formats.pictures import encode


@pytest.mark.parametrize("shape", [(1, 1), (7, 30), (31, 5, 3), (300, 301)])
def test_plain_pixels_come_back_exactly(shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert np.array_equal(plain_png(encode(pixels, "PNG"), shape[1::-1]), pixels)


def test_an_orientation_that_follows_the_pixels_is_heeded():
    pixels, exif = np.arange(12, dtype=np.uint8).reshape(3, 4), Image.Exif()
    exif[ExifTags.Base.Orientation] = 2
    data = encode(pixels, "PNG", exif=exif)
    tag, body, end = (data.index(name) - 4 for name in (b"eXIf", b"IDAT", b"IEND"))
    picture = decode_picture(data[:tag] + data[body:end] + data[tag:body] + data[end:])
    assert picture.flipped
    assert np.array_equal(picture.pixels, pixels[:, ::-1])


def test_transparent_grey_is_left_to_pillow():
    data = encode(np.zeros((3, 4), np.uint8), "PNG", transparency=0)
    assert Image.open(io.BytesIO(data)).has_transparency_data
    assert plain_png(data, (4, 3)) is None
