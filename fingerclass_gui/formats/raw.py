"""Uncompressed pixels in a record, rows from the top."""

import numpy as np

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.formats.decoding.deep import eight_bits
from fingerclass_gui.formats.limits import check_size
from fingerclass_gui.formats.payloads import Header

_COLOUR = 24  # bits: red, green and blue
_BAND = 1 << 20  # pixels unpacked at once; a multiple of 8, so that each band starts on a byte


def fits(data: bytes, header: Header) -> bool:
    """Whether `data` is as long as the header says that its uncompressed pixels are."""
    return bool(data) and len(data) in (_length(header), _padded_bilevel_length(header))


def read_raw(data: bytes, header: Header) -> Pixels:
    """8-bit grey with dark ink. Raises UnreadableError."""
    check_size(header.width, header.height)
    if not (1 <= header.depth <= 16 or header.depth == _COLOUR):
        raise UnreadableError(f"Uncompressed pixels of {header.depth} bits are not read.")
    if not fits(data, header):
        raise UnreadableError("The image is damaged: its pixels do not match its stated size.")
    pixels = _grey(data, header)
    return ~pixels if header.ink_is_high else pixels


def _length(header: Header) -> int:
    bits = header.depth if header.packed else -(-header.depth // 8) * 8
    return -(-header.width * header.height * bits // 8)


def _padded_bilevel_length(header: Header) -> int:
    return -(-header.width // 8) * header.height if header.depth == 1 else 0


def _grey(data: bytes, header: Header) -> Pixels:
    shape, depth = (header.height, header.width), header.depth
    levels = np.frombuffer(data, np.uint8)
    if depth == _COLOUR:
        from PIL import Image

        from fingerclass_gui.formats.decoding.grey import to_grey

        return np.asarray(to_grey(Image.frombytes("RGB", shape[::-1], data)))
    if len(data) == _padded_bilevel_length(header):
        rows = levels.reshape(header.height, -1)
        return np.asarray(np.unpackbits(rows, axis=1, count=header.width) * 255, np.uint8)
    if depth == 8:
        return levels.reshape(shape)
    if header.packed:
        return _unpacked(levels, header.width * header.height, depth).reshape(shape)
    return eight_bits((levels.view(">u2") if depth > 8 else levels).reshape(shape))


def _unpacked(packed: Pixels, count: int, depth: int) -> Pixels:
    weights = (2.0 ** np.arange(depth)[::-1] * 255 / (2**depth - 1)).astype(np.float32)
    pixels = np.empty(count, np.uint8)
    for start in range(0, count, _BAND):
        size = min(_BAND, count - start)
        bits = np.unpackbits(packed[start * depth // 8 :][: _BAND * depth // 8], count=size * depth)
        pixels[start : start + size] = np.rint(bits.reshape(size, depth) @ weights)
    return pixels
