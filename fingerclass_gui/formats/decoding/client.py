"""Asking a decoder process for an image's size or pixels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.formats.decoding.process import Answer, ask
from fingerclass_gui.formats.payloads import Scale
from fingerclass_gui.formats.signatures import picture_format

PATIENCE_S = 30.0  # and a second more for each million pixels, several times what any decoder needs


@dataclass(frozen=True)
class Picture:
    """Pixels as a viewer shows them. `flipped` says that this took a mirroring EXIF orientation."""

    pixels: Pixels
    scale: Scale | None = None
    flipped: bool = False
    conversions: tuple[str, ...] = ()


def count_pixels(data: bytes, page: int = 0) -> int:
    """From the header alone. Raises UnreadableError, also if the image is past the limit."""
    width, height = _measure(data, page)["size"]
    return int(width * height)


def count_frames(data: bytes) -> int:
    """How many pictures a file other than a TIFF holds. Raises UnreadableError."""
    return int(_measure(data, 0).get("frames", 1))


def decode_picture(data: bytes, page: int = 0) -> Picture:
    """Raises UnreadableError."""
    answer, pixels = _ask(data, page, True, PATIENCE_S + count_pixels(data, page) / 1e6)
    width, height = answer["size"]
    if not pixels or len(pixels) != width * height:
        raise _damaged(data)
    scale = (answer["scale"][0], answer["scale"][1]) if answer["scale"] else None
    grey = np.frombuffer(pixels, np.uint8).reshape(height, width)
    return Picture(grey, scale, answer.get("flipped", False), tuple(answer.get("conversions", ())))


def _measure(data: bytes, page: int) -> dict[str, Any]:
    return _ask(data, page, False, PATIENCE_S)[0]


def _ask(data: bytes, page: int, decode: bool, patience_s: float) -> Answer:
    request = {"format": picture_format(data), "page": page, "decode": decode}
    try:
        answer, pixels = ask(request, data, patience_s)
    except OSError as error:
        raise UnreadableError(f"The decoder cannot be started: {error.strerror}.") from error
    if "refusal" in answer:
        raise UnreadableError(answer["refusal"])
    if "size" not in answer:
        raise _damaged(data)
    return answer, pixels


def _damaged(data: bytes) -> UnreadableError:
    return UnreadableError(f"The {picture_format(data)} image is damaged or cut short.")
