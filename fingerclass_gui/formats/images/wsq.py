"""WSQ, the FBI's wavelet format, through NIST's decoder."""

import re

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.formats.limits import check_image_size

_FRAME, _BLOCK, _COMMENT = 0xFFA2, 0xFFA3, 0xFFA8


def read_header(data: bytes) -> tuple[int, int, float | None]:
    """The width and height, and the resolution if NIST's comment gives one."""
    sizes, ppi, at = set(), None, 2
    while (marker := int.from_bytes(data[at : at + 2])) != _BLOCK:
        length = int.from_bytes(data[at + 2 : at + 4])
        if not _FRAME <= marker <= _COMMENT or length < 2:
            raise ValueError("not a WSQ marker")
        body = data[at + 4 : at + 2 + length]
        if marker == _FRAME:
            sizes.add((int.from_bytes(body[4:6]), int.from_bytes(body[2:4])))
        elif marker == _COMMENT and (stated := re.search(rb"^PPI (\d{1,5})\b", body, re.M)):
            ppi = float(stated[1])
        at += 2 + length
    ((width, height),) = sizes
    check_image_size(width, height)
    return width, height, ppi


def read_pixels(data: bytes) -> bytes:
    try:
        import _wsq
    except ImportError:
        missing = "WSQ images need the Python package wsq, which is not installed."
        raise UnreadableError(missing) from None
    return bytes(_wsq.decompress(data)[0])
