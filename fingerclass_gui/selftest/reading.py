"""Each decoder, in its own process, and a batch in several."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from fingerclass_gui import api
from fingerclass_gui.formats.bundled import RESOURCES
from fingerclass_gui.selftest.checks import Check, Found, sample

# One patch of a sample, saved in every format. The truth is its bare pixels, in patch.raw.
PATCH = RESOURCES / "selftest" / "patch.raw"
WIDTH, HEIGHT = 128, 96
FORMATS = {
    "PNG": ".png",
    "TIFF": ".tif",
    "BMP": ".bmp",
    "PGM": ".pgm",
    "GIF": ".gif",
    "WebP": ".webp",
    "JPEG 2000": ".jp2",
    "JPEG": ".jpg",
    "WSQ": ".wsq",
    "ANSI/NIST": ".an2",
    "ISO 19794-4": ".fir",
}
# The mean error allowed, in grey levels. Shifting the patch by one pixel makes it 15 or more.
LOSS = {"JPEG": 5.0, "WSQ": 8.0}


def checks(_: Path) -> Iterator[Check]:
    for name, ending in FORMATS.items():
        loss = LOSS.get(name, 0.0)
        expected = f"{WIDTH} x {HEIGHT} px, mean error {'at most ' * bool(loss)}{loss:g}"
        yield Check(f"Decoding {name}", expected, partial(_decode, PATCH.with_suffix(ending), loss))
    yield Check("A batch in two processes, in order", " ".join(api.Secondary), _batch)


def _decode(path: Path, loss: float) -> Found:
    true = np.fromfile(PATCH, np.uint8).reshape(HEIGHT, WIDTH)
    (image,) = api.decode_images(path.read_bytes(), path.name, 500).images
    size = "{1} x {0} px".format(*image.pixels.shape)
    if image.pixels.shape != true.shape:
        return Found(size, passed=False)
    error = np.abs(image.pixels.astype(int) - true).mean()
    return Found(f"{size}, mean error {error:.2g}", error <= loss)


def _batch() -> str:
    results = api.classify_files([sample(code) for code in api.Secondary], jobs=2)
    answers = (str(one.verdict.secondary if one.verdict else one.error) for one in results)
    return " ".join(answers)
