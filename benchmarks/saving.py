"""Whether prints keep their class however they are saved: `python -m benchmarks.saving FOLDER`.

It takes the first 100 single prints in FOLDER that need no review, at 500 ppi.
"""

import io
import itertools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps

from fingerclass_gui import api

PRINTS = 100
PPI = 500


def saved(image: Image.Image, kind: str = "PNG", **options: Any) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, **{"dpi": (PPI, PPI), **options})
    return buffer.getvalue()


def deep(grey: Image.Image, order: str) -> Image.Image:
    return Image.fromarray((np.asarray(grey, np.uint16) * 16).astype(order + "u2"))


def in_alpha(grey: Image.Image, colour: str) -> bytes:
    ink = Image.new("RGBA", grey.size, colour)
    ink.putalpha(ImageOps.invert(grey))
    return saved(ink)


def on_its_side(grey: Image.Image) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(grey.transpose(Image.Transpose.ROTATE_90), "JPEG", quality=95, exif=exif)


WHITE_IS_ZERO = {ExifTags.Base.PhotometricInterpretation: 0}
WAYS: dict[str, Callable[[Image.Image], bytes]] = {
    "12 bits in 16, little-endian": lambda grey: saved(deep(grey, "<"), "TIFF"),
    "12 bits in 16, big-endian": lambda grey: saved(deep(grey, ">"), "TIFF"),
    # Pillow inverts 8-bit pixels itself when it writes them so, and not deeper ones.
    "white-is-zero, 8 bits": lambda grey: saved(grey, "TIFF", tiffinfo=WHITE_IS_ZERO),
    "white-is-zero, 16 bits": lambda grey: saved(
        deep(ImageOps.invert(grey), "<"), "TIFF", tiffinfo=WHITE_IS_ZERO
    ),
    "palette of 64": lambda grey: saved(grey.convert("RGB").quantize(64)),
    "CMYK JPEG": lambda grey: saved(grey.convert("CMYK"), "JPEG", quality=95),
    "yellow ink": lambda grey: saved(ImageOps.colorize(grey, "yellow", "white")),
    "blue ink": lambda grey: saved(ImageOps.colorize(grey, "blue", "white")),
    "black ink in alpha": lambda grey: in_alpha(grey, "black"),
    "white ink in alpha": lambda grey: in_alpha(grey, "white"),
    "light ridges on dark": lambda grey: saved(ImageOps.invert(grey)),
    "EXIF rotation": on_its_side,
    "500 × 1000 ppi": lambda grey: saved(
        grey.resize((grey.width, 2 * grey.height)), dpi=(PPI, 2 * PPI)
    ),
}


def verdicts(data: bytes) -> list[api.Verdict]:
    return [api.classify(print_) for print_ in api.decode_prints(data, "").images]


def clear_prints(folder: str) -> Iterator[tuple[Image.Image, api.Verdict]]:
    for file in api.find_files(folder):
        grey = Image.fromarray(api.read_prints(file, PPI)[0].pixels)
        verdict, *others = verdicts(saved(grey))
        if not (others or verdict.needs_review):
            yield grey, verdict


def main(folder: str) -> None:
    prints = list(itertools.islice(clear_prints(folder), PRINTS))
    print(f"{'of ' + str(len(prints)):<30} pattern  secondary")
    for name, way in WAYS.items():
        pairs = [(verdicts(way(grey)), clean) for grey, clean in prints]
        patterns = sum([one.pattern for one in found] == [clean.pattern] for found, clean in pairs)
        codes = sum([one.secondary for one in found] == [clean.secondary] for found, clean in pairs)
        print(f"{name:<30} {patterns:>7} {codes:>10}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
