"""Damage that a format can show is an error, and a sound file is never taken for a damaged one."""

import hashlib
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.formats.images.read import ZEROED, decode_file
from tests.support.prints import synthetic
from tests.support.transactions import binary, encoded, finger, iso_2011, small, transaction

TIFFS = "tiff_lzw", "tiff_adobe_deflate", "packbits", "jpeg"
CHECKED = [
    ("PNG", {}),
    ("JPEG", {"quality": 90}),
    ("JPEG", {"optimize": True, "restart_marker_rows": 1}),
    ("JPEG2000", {}),
    ("JPEG2000", {"no_jp2": True, "tile_size": (256, 256)}),
    ("WSQ", {}),
    ("GIF", {}),
    *(("TIFF", {"compression": name}) for name in TIFFS),
]
PROGRESSIVE = "JPEG", {"progressive": True}


@pytest.fixture(scope="module")
def pixels():
    return np.maximum(synthetic("LL-1").pixels, 1)


def zeroed(data, share, length=None):
    at = int(len(data) * share)
    return data[:at] + bytes(length or len(data) - at) + (data[at + length :] if length else b"")


def read(data):
    return decode_file(data, "").images[0]


@pytest.mark.parametrize(("kind", "options"), [*CHECKED, PROGRESSIVE])
def test_zeros_or_a_cut_are_an_error(pixels, kind, options):
    data = encoded(pixels, kind, **options)
    for damaged in zeroed(data, 0.7), zeroed(data, 0.6, 1024), data[: len(data) * 9 // 10]:
        with pytest.raises(api.UnreadableError, match="damaged"):
            read(damaged)


@pytest.mark.parametrize(("kind", "options"), [*CHECKED, PROGRESSIVE])
def test_blank_areas_and_bytes_after_the_end_are_no_damage(kind, options):
    for ground in 0, 255:
        page = np.full((800, 800), ground, np.uint8)
        page[:96, :128] = small()
        data = encoded(page, kind, **options)
        assert np.array_equal(read(data + bytes(2000) + b"more").pixels, read(data).pixels)


@pytest.mark.parametrize("options", [{}, {"quality": 100, "method": 2}])
def test_a_lossy_webp_may_be_blank_but_not_zeroed(pixels, options):
    with pytest.raises(api.UnreadableError, match="damaged"):
        read(zeroed(encoded(pixels, "WEBP", **options), 0.7))
    assert read(encoded(np.pad(pixels, 400), "WEBP", **options)).pixels.any()


def test_a_png_with_sound_chunks_and_a_wrong_adler_sum_is_an_error():
    def chunk(kind, content):
        return len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)

    data = encoded(small(), "PNG")
    start, end = data.index(b"IDAT"), data.index(b"IEND") - 4
    stream = data[start + 4 : end - 4]

    def with_sum(adler):
        return data[: start - 4] + chunk(b"IDAT", stream[:-4]) + chunk(b"IDAT", adler) + data[end:]

    assert np.array_equal(read(with_sum(stream[-4:])).pixels, small())
    with pytest.raises(api.UnreadableError, match="damaged"):
        read(with_sum(b"1234"))


def test_a_damaged_png_in_a_record_costs_only_that_image():
    good = encoded(small(), "PNG")
    bad = zeroed(good, 0.8)
    for data in (
        transaction(finger(1, small(), "PNG", image=bad), finger(2, small(), "PNG")),
        transaction(binary(1, small(), "PNG", image=bad), binary(2, small(), "PNG")),
        iso_2011([(small(), bad), (small(), good)], method=6),
    ):
        contents = decode_file(data, "")
        assert [image.position for image in contents.images] == [2]
        assert "damaged" in contents.refused[0].reason


def test_an_image_must_match_the_hash_in_its_record():
    stated = {996: hashlib.sha256(small().tobytes()).hexdigest().upper()}
    assert np.array_equal(read(transaction(finger(1, small(), fields=stated))).pixels, small())
    with pytest.raises(api.UnreadableError, match="hash"):
        read(transaction(finger(1, small() ^ 1, fields=stated)))


@pytest.mark.parametrize("kind", ["BMP", "PPM", "TIFF"])
def test_zeros_among_uncompressed_pixels_need_review(pixels, kind):
    data = encoded(pixels, kind)
    for damaged in zeroed(data, 0.9), zeroed(data, 0.3, 4096):
        assert ZEROED in api.classify(read(damaged)).doubts
    for sound in np.pad(pixels, 20), Image.fromarray(pixels).rotate(7, expand=True):
        assert not read(encoded(np.asarray(sound), kind)).stored.doubts


def test_an_interrupted_copy_gets_no_class(shared, capsys):
    assert main(["classify", str(shared / "failing/damaged/zeroed-tail.png")]) == 1
    assert "damaged" in "".join(capsys.readouterr())


def test_an_orientation_that_follows_a_pngs_pixels_is_heeded():
    pixels, exif = np.arange(12, dtype=np.uint8).reshape(3, 4), Image.Exif()
    exif[ExifTags.Base.Orientation] = 2
    data = encoded(pixels, "PNG", exif=exif)
    tag, body, end = (data.index(name) - 4 for name in (b"eXIf", b"IDAT", b"IEND"))
    image = read(data[:tag] + data[body:end] + data[tag:body] + data[end:])
    assert image.stored.maybe_mirrored
    assert np.array_equal(image.pixels, pixels[:, ::-1])
