"""An image as its file holds it, before it is decoded, and the reading of uncompressed pixels."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import NOTHING_STORED, Pixels, Stored
from fingerclass_gui.formats.images.grey import to_colours, to_eight_bits, to_grey
from fingerclass_gui.formats.limits import check_image_size
from fingerclass_gui.formats.nist.fields import TaggedFields

PpiPair = tuple[float, float]  # ppi across and down

_COLOUR = 24  # bits: red, green and blue
_BAND = 1 << 20  # pixels unpacked at once; a multiple of 8, so that each band starts on a byte


@dataclass(frozen=True)
class ImageHeader:
    """What a record says of its image. Where the image's own content differs, the content wins."""

    width: int
    height: int
    depth: int = 8
    compressed: bool = False
    scale: PpiPair | None = None
    packed: bool = False  # pixels share bytes, and rows are not padded
    ink_is_high: bool = False


@dataclass(frozen=True)
class EncodedImage:
    """One image of a file, with what its record says of it.

    `page` is a frame's number, or the offset of a TIFF's page. `features` are Type-9 records.
    `stored` is what the other records say of the subject's fingers, and this one of its position.
    """

    data: bytes
    page: int = 0
    header: ImageHeader | None = None
    position: int | None = None
    impression: int | None = None
    stored: Stored = NOTHING_STORED
    features: tuple[TaggedFields, ...] = ()
    sha256: str | None = None  # of `data`, as its record states it


# One item for each of a file's images: the image, or why it cannot be had.
ImageList = list[EncodedImage | UnreadableError]


def scale_of(unit: int | None, across: float | None, down: float | None) -> PpiPair | None:
    """A record's resolution. ANSI/NIST and ISO agree that unit 1 is the inch and 2 the cm."""
    if unit not in (1, 2) or not across:
        return None
    factor = 2.54 if unit == 2 else 1
    return across * factor, (down or across) * factor


def has_raw_length(data: bytes, header: ImageHeader) -> bool:
    """Whether `data` is as long as the header says that its uncompressed pixels are."""
    return bool(data) and len(data) in (_length(header), _padded_bilevel_length(header))


def read_raw(data: bytes, header: ImageHeader) -> Pixels:
    """Uncompressed rows, from the top, as 8-bit grey with dark ink. Raises UnreadableError."""
    check_image_size(header.width, header.height)
    if not (1 <= header.depth <= 16 or header.depth == _COLOUR):
        raise UnreadableError(f"Uncompressed pixels of {header.depth} bits are not read.")
    if not has_raw_length(data, header):
        raise UnreadableError("The image is damaged: its pixels do not match its stated size.")
    pixels = _grey(data, header)
    return ~pixels if header.ink_is_high else pixels


def raw_colours(data: bytes, header: ImageHeader) -> Pixels | None:
    """The RGB pixels of rows that `read_raw` has read, if they have colour."""
    if header.depth != _COLOUR:
        return None
    colours = to_colours(Image.frombytes("RGB", (header.width, header.height), data))
    return np.asarray(colours) if colours else None


def _length(header: ImageHeader) -> int:
    bits = header.depth if header.packed else -(-header.depth // 8) * 8
    return -(-header.width * header.height * bits // 8)


def _padded_bilevel_length(header: ImageHeader) -> int:
    return -(-header.width // 8) * header.height if header.depth == 1 else 0


def _grey(data: bytes, header: ImageHeader) -> Pixels:
    shape, depth = (header.height, header.width), header.depth
    levels = np.frombuffer(data, np.uint8)
    if depth == _COLOUR:
        return np.asarray(to_grey(Image.frombytes("RGB", shape[::-1], data)))
    if len(data) == _padded_bilevel_length(header):
        rows = levels.reshape(header.height, -1)
        return np.asarray(np.unpackbits(rows, axis=1, count=header.width) * 255, np.uint8)
    if depth == 8:
        return levels.reshape(shape)
    if header.packed:
        return _unpacked(levels, header.width * header.height, depth).reshape(shape)
    return to_eight_bits((levels.view(">u2") if depth > 8 else levels).reshape(shape))


def _unpacked(packed: Pixels, count: int, depth: int) -> Pixels:
    weights = (2.0 ** np.arange(depth)[::-1] * 255 / (2**depth - 1)).astype(np.float32)
    pixels = np.empty(count, np.uint8)
    for start in range(0, count, _BAND):
        size = min(_BAND, count - start)
        bits = np.unpackbits(packed[start * depth // 8 :][: _BAND * depth // 8], count=size * depth)
        pixels[start : start + size] = np.rint(bits.reshape(size, depth) @ weights)
    return pixels
