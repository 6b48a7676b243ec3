"""The usual PNG, 8-bit grey or colour, by Rust's png crate: Pillow takes over twice as long."""

from collections.abc import Iterator

from PIL import Image

_SIGNATURE, _FRAME = 8, 12  # bytes before the chunks; of length, type and checksum round each
_LAYOUT = slice(24, 26)  # the bit depth and colour type, in the header that a PNG starts with
_KINDS = {b"\x08\x00": "mono", b"\x08\x02": "rgb"}
# Transparency, animation, and each place where an orientation can be given.
_MARKS = (b"tRNS", b"acTL", b"eXIf", b"exif", b"XML:com.adobe.xmp")


def plain_png(data: bytes, size: tuple[int, int]) -> Image.Image | None:
    """None for any other PNG, and for a damaged one, of which Pillow is the judge."""
    kind = _KINDS.get(data[_LAYOUT])
    if not kind or any(mark in chunk for chunk in _other_chunks(data) for mark in _MARKS):
        return None
    from kornia_rs import io

    try:
        pixels = io.decode_image_png_u8(data, size[::-1], kind)
    except Exception:
        return None
    return Image.fromarray(pixels[..., 0] if kind == "mono" else pixels)


def _other_chunks(data: bytes) -> Iterator[bytes]:
    """Each chunk but those of the pixels."""
    at = _SIGNATURE
    while at < len(data):
        end = at + _FRAME + int.from_bytes(data[at : at + 4])
        if data[at + 4 : at + 8] != b"IDAT":
            yield data[at:end]
        at = end
