"""Files as people save them give the clean file's result, and bad ones a clear error."""

import importlib.util
import io
import os
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from fingerclass_gui import api
from fingerclass_gui.formats.images import decoder_client
from fingerclass_gui.workers import child
from tests.support.prints import save, synthetic

needs_wsq = pytest.mark.skipif(not importlib.util.find_spec("_wsq"), reason="wsq is not installed")


def grey():
    return Image.fromarray(synthetic("LL-1").pixels)


def as_wsq(size=512):
    import _wsq

    return bytes(_wsq.compress(grey().crop((0, 0, size, size)).tobytes(), size, size, 12))


def inked(colour):
    return lambda path: ImageOps.colorize(grey(), colour, "white").save(path)


def in_alpha(path, colour="black"):
    ink = Image.new("RGBA", grey().size, colour)
    ink.putalpha(grey().point(lambda level: 255 - level))
    ink.save(path)


def on_its_side(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    grey().rotate(90).save(path, exif=exif)


def twelve_bits(order):
    return lambda path: Image.fromarray((np.asarray(grey(), "u2") * 16).astype(order)).save(path)


def with_hot_pixel(path):
    levels = np.asarray(grey(), "u2") * 2
    levels[5, 5] = 65535
    Image.fromarray(levels).save(path)


WAYS = {
    **{
        f"a.{kind}": lambda path: grey().save(path)
        for kind in ("png", "TIF", "jpg", "bmp", "pgm", "jp2", "j2k", "gif", "webp")
    },
    "yellow.png": inked("yellow"),
    "yellow.jpg": inked("yellow"),
    "blue.png": inked("blue"),
    "cyan.tif": inked("cyan"),
    "white alpha.png": lambda path: in_alpha(path, "white"),
    "white alpha.webp": lambda path: in_alpha(path, "white"),
    "light on dark.png": lambda path: ImageOps.invert(grey()).save(path),
    "float.tif": lambda path: Image.fromarray(np.asarray(grey(), "f4") / 255).save(path),
    "rgb.png": lambda path: grey().convert("RGB").save(path),
    "palette.png": lambda path: grey().convert("RGB").quantize(64).save(path),
    "cmyk.jpg": lambda path: grey().convert("CMYK").save(path),
    "bilevel.tif": lambda path: grey().point(lambda v: 255 * (v > 130)).convert("1").save(path),
    "little.tif": twelve_bits("<u2"),
    "big.tif": twelve_bits(">u2"),
    "hot pixel.png": with_hot_pixel,
    "alpha.png": in_alpha,
    "turned.jpg": on_its_side,
    "turned.tif": on_its_side,
    "really-png.jpg": lambda path: grey().save(path, "PNG"),
    "no ending": lambda path: grey().save(path, "PNG"),
    "Müller 指纹.png": lambda path: grey().save(path),
    "72.png": lambda path: grey().save(path, dpi=(72, 72)),
}


@pytest.mark.parametrize("name", WAYS)
def test_each_way_of_saving_gives_the_same_verdict(tmp_path, name):
    WAYS[name](tmp_path / name)
    (result,) = api.classify_files(tmp_path)
    clean = api.classify(api.Print(synthetic("LL-1").pixels))
    assert result.verdict.secondary == "LL-1"
    assert result.verdict.cores[0].x == pytest.approx(clean.cores[0].x, abs=4)
    assert (result.source.ppi, result.source.ppi_source) == (500, "assumed")


def test_the_scale_comes_from_the_user_then_the_file_then_the_ridges(tmp_path):
    large = grey().resize((1024, 1024))
    large.save(tmp_path / "tagged.png", dpi=(1000, 1000))
    large.save(tmp_path / "bare.png")

    def scale(name, ppi=None):
        (print_,) = api.read_prints(tmp_path / name, ppi)
        return print_.ppi, print_.ppi_source

    assert scale("tagged.png", 900) == (900, "user")
    assert scale("tagged.png") == (1000, "file")
    assert scale("bare.png") == (1000, "estimated")
    grey().save(tmp_path / "false.png", dpi=(240, 240))
    grey().resize((307, 307)).save(tmp_path / "true.png", dpi=(300, 300))
    assert (scale("false.png"), scale("true.png")) == ((500, "estimated"), (300, "file"))


def test_each_page_of_a_tiff_is_a_print(tmp_path):
    second = Image.fromarray(synthetic("CT-1").pixels)
    grey().save(tmp_path / "two.tif", save_all=True, append_images=[second])
    found = [(r.source.index, r.verdict.secondary) for r in api.classify_files(tmp_path)]
    assert found == [(0, "LL-1"), (1, "CT-1")]


@needs_wsq
def test_wsq_is_read_with_the_resolution_in_its_comment(tmp_path):
    comment = b"NIST_COM 2\nPPI 512"
    data = as_wsq()
    block = data.index(b"\xff\xa3")
    tagged = data[:block] + b"\xff\xa8" + (len(comment) + 2).to_bytes(2) + comment + data[block:]
    (tmp_path / "a.wsq").write_bytes(tagged)
    (result,) = api.classify_files(tmp_path)
    assert (result.verdict.secondary, result.source.ppi) == ("LL-1", 512)


@needs_wsq
@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(2, 900), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_wsq_never_harms_the_next_one(damage):
    good = as_wsq(128)
    bad = bytearray(good)
    for place, byte in damage:
        bad[place] = byte
    expected = decoder_client.decode_pixels(good).pixels
    try:
        assert decoder_client.decode_pixels(bytes(bad)).pixels.ndim == 2
    except api.UnreadableError:
        assert np.array_equal(decoder_client.decode_pixels(good).pixels, expected)


@pytest.mark.parametrize(
    "kind", ["PNG", "JPEG", "JPEG2000", "TIFF", "BMP", "PPM", "GIF", "WEBP", "WSQ"]
)
def test_a_file_cut_short_is_an_error(tmp_path, kind):
    buffer = io.BytesIO()
    if kind == "WSQ":
        pytest.importorskip("_wsq")
        buffer.write(as_wsq())
    else:
        grey().save(buffer, kind)
    (tmp_path / "cut").write_bytes(buffer.getvalue()[: buffer.tell() * 2 // 3])
    with pytest.raises(api.UnreadableError, match="cut short"):
        api.read_prints(tmp_path / "cut")


@pytest.mark.parametrize("hangs", [False, True])
def test_a_decoder_that_dies_or_hangs_costs_one_image(tmp_path, monkeypatch, hangs):
    good = save(tmp_path / "a.png")
    broken = tmp_path / "decoder.py"
    broken.write_text("import time; time.sleep(60)" if hangs else "import os; os._exit(139)")
    with monkeypatch.context() as patch:
        patch.setattr(decoder_client, "_idle", [])
        patch.setattr(child, "__file__", str(broken))
        patch.setattr(decoder_client, "TIMEOUT_S", 0.3)
        (result,) = api.classify_files(good)
    assert result.error == "The PNG image is damaged or cut short."
    assert len(api.read_prints(good)) == 1


@pytest.mark.parametrize("side", [10_001, 15_000, 60_000])
def test_a_huge_image_is_refused_by_its_header(tmp_path, side):
    data = bytearray(save(tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(api.UnreadableError, match="limit of 100,000,000 pixels"):
        api.read_prints(tmp_path / "a.png")


def test_an_image_larger_than_a_page_at_its_scale_is_refused():
    with pytest.raises(api.UnreadableError, match="Check its resolution"):
        api.analyse(api.Print(np.zeros((2000, 2000), np.uint8), ppi=100))


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
def test_folders_are_walked_in_natural_order_past_what_is_not_an_image(tmp_path):
    for name in ("p10.png", "P2.png", "sub/p1.png", "._p2.png"):
        save(tmp_path / name)
    (tmp_path / "labels.csv").write_text("BMI,file")
    (tmp_path / "sub" / "back").symlink_to(tmp_path)
    found = [os.path.relpath(file, tmp_path) for file in api.find_files(tmp_path)]
    assert found == ["P2.png", "p10.png", "sub/p1.png"]


@pytest.mark.parametrize(("module", "late"), [("decoder", "PIL"), ("pillow", "numpy")])
def test_the_decoder_process_starts_without_what_it_may_not_need(module, late):
    code = f"import sys, fingerclass_gui.formats.images.{module}; print(*sys.modules)"
    assert late not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
