"""ANSI/NIST, ISO 19794-4 and TIFF files, built byte by byte from generated prints."""

import io
import struct

import pytest
from PIL import Image

from tests.support.prints import synthetic

NAME = "Quillfeather"  # stands for personal data, which must never come out


def small(code="LL-1"):
    """The middle of a print, wider than it is high."""
    return synthetic(code).pixels[200:296, 190:318].copy()


def encoded(pixels, kind, **options):
    if kind == "NONE":
        return pixels.tobytes()
    if kind == "WSQ":
        return bytes(pytest.importorskip("_wsq").compress(pixels.tobytes(), *pixels.shape, 12))
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, **options)
    return buffer.getvalue()


def tagged(kind, idc, fields, image=None):
    """In a field's text, "|" divides items and ";" subfields."""
    fields = {2: f"{idc:02}", **fields}
    text = "".join(f"\x1d{kind}.{number:03}:{value}" for number, value in fields.items())
    body = text.replace("|", "\x1f").replace(";", "\x1e").encode()
    if image is not None:
        body += f"\x1d{kind}.999:".encode() + image
    length = len(f"{kind}.001:") + 9 + len(body) + 1
    return kind, idc, f"{kind}.001:{length:09}".encode() + body + b"\x1c"


def finger(idc, pixels, codec="NONE", kind=14, fields=(), image=None):
    height, width = pixels.shape
    usual = {3: 1, 4: NAME, 6: width, 7: height, 8: 1, 9: 500, 10: 500, 11: codec, 12: 8, 13: idc}
    return tagged(kind, idc, {**usual, 20: NAME, **dict(fields)}, image or encoded(pixels, codec))


def binary(idc, pixels, codec="NONE", kind=4, native=0, image=None):
    image, positions = image or encoded(pixels, codec), bytes([idc] + 5 * [255])
    head = (18 + len(image), idc, 3, positions, native, *pixels.shape[::-1], codec != "NONE")
    return kind, idc, struct.pack(">IBB6sBHHB", *head) + image


def transaction(*records, per_mm="19.69", personal=()):
    records = (tagged(2, 0, {18: NAME, **dict(personal)}), *records)
    listed = ";".join([f"1|{len(records)}", *(f"{kind}|{idc:02}" for kind, idc, _ in records)])
    head = tagged(1, 0, {2: "0500", 3: listed, 9: NAME, 11: per_mm, 12: per_mm})
    return b"".join(data for _, _, data in (head, *records))


def iso_2005(images, method=0, depth=8, incits=False):
    """`images` are (pixels, data), and become fingers 1, 2 and so on."""
    views = b"".join(
        struct.pack(">I5BHHx", 14 + len(data), n, 1, 1, 50, 1, *pixels.shape[::-1]) + data
        for n, (pixels, data) in enumerate(images, 1)
    )
    rest = bytes(4 * incits) + struct.pack(
        ">HHBB4HBB2x", 0, 31, len(images), 2, 394, 394, 197, 197, depth, method
    )
    return b"FIR\x00010\0" + (14 + len(rest) + len(views)).to_bytes(6) + rest + views


def iso_2011(images, method=0, depth=8):
    views = b""
    for n, (pixels, data) in enumerate(images, 1):
        blocks = bytes(14) + b"\1" + bytes(5) + b"\2" + bytes(6)  # a quality, two certificates
        facts = (n, 0, 1, 1000, 1000, 500, 500, depth, method, 1, *pixels.shape[::-1], len(data))
        view = blocks + struct.pack(">3B4H3BHHI", *facts) + data + b"an extension"
        views += (4 + len(view)).to_bytes(4) + view
    counts = struct.pack(">IHBB", 16 + len(views), len(images), 1, len(images))
    return b"FIR\x00020\0" + counts + views


def deep_tiff(levels, order, photometric):
    """One strip of 16-bit samples. `order` is "<" or ">"."""
    height, width = levels.shape[:2]
    data = levels.astype(order + "u2").tobytes()
    samples = 3 if levels.ndim == 3 else 1
    tags = {256: width, 257: height, 258: 16, 262: photometric, 273: 8, 277: samples, 278: height}
    entries = b"".join(struct.pack(order + "HHIH2x", tag, 3, 1, n) for tag, n in tags.items())
    entries += struct.pack(order + "HHII", 279, 4, 1, len(data))
    head = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(data))
    return head + data + struct.pack(order + "H", len(tags) + 1) + entries + bytes(4)
