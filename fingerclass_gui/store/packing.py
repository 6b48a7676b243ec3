"""A print's pixels as a gallery keeps them: width and height, then the rows, deflated."""

import struct
import zlib

import numpy as np

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.store.history import digest

_SIZE = struct.Struct("<II")


def pack(pixels: Pixels) -> bytes:
    size = _SIZE.pack(*pixels.shape[::-1])
    # Each pixel less its left neighbour, as in PNG. Such steps hardly repeat, so only runs are
    # looked for, which is both faster and smaller.
    steps = np.diff(pixels, axis=1, prepend=np.uint8(0))
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    return size + deflater.compress(steps.tobytes()) + deflater.flush()


def unpack(data: bytes, pixel_hash: str) -> Pixels:
    """Raises ValueError unless these are the pixels with that hash."""
    try:
        width, height = _SIZE.unpack_from(data)
        steps = zlib.decompressobj().decompress(data[_SIZE.size :], width * height + 1)
    except (struct.error, zlib.error, OverflowError) as error:
        raise ValueError("The pixels cannot be unpacked.") from error
    pixels = np.frombuffer(steps, np.uint8).reshape(height, width).cumsum(axis=1, dtype=np.uint8)
    if hash_of(pixels) != pixel_hash:
        raise ValueError("The pixels have been altered.")
    return pixels


def hash_of(pixels: Pixels) -> str:
    """The same for the same pixels, whatever file held them."""
    return digest(_SIZE.pack(*pixels.shape[::-1]) + pixels.tobytes())
