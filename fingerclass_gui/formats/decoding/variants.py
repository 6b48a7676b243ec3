"""Putting variants of TIFF and JPEG into a form that Pillow reads."""

from collections.abc import Iterator

_TABLES, _SCAN, _LOSSLESS = 0xC4, 0xDA, 0xC3
_FRAMES = {*range(0xC0, 0xD0)} - {_TABLES, 0xC8, 0xCC}


def tiff_from(data: bytes, page: int) -> bytes:
    """A TIFF whose first page is the one at that offset, or the file as it is for 0."""
    from PIL.TiffImagePlugin import OPEN_INFO

    # Pillow knows few deep layouts as white-is-zero. They are read as they stand, then inverted.
    for (order, photometric, *rest), modes in list(OPEN_INFO.items()):
        if photometric == 1 and modes[0].startswith(("I", "F")):
            OPEN_INFO.setdefault((order, 0, *rest), modes)  # type: ignore[arg-type]
    size = 8 if b"+" in data[2:4] else 4
    link = page.to_bytes(size, "little" if data.startswith(b"II") else "big")
    if not page or link == data[size : 2 * size]:
        return data
    return b"".join((data[:size], link, memoryview(data)[2 * size :]))


def standard_jpeg(data: bytes) -> bytes:
    """NIST's lossless JPEG gives its Huffman tables class 1, where the standard has class 0."""
    segments = list(_segments(data))
    if not any(marker == _LOSSLESS for marker, _ in segments):
        return data
    mended = bytearray(data)
    for marker, at in segments:
        if marker == _TABLES:
            mended[at] &= 0x0F
    return bytes(mended)


def unusual_jpeg(data: bytes) -> str | None:
    """The name of a JPEG's variant, if it is one that not every build of Pillow decodes."""
    for marker, at in _segments(data):
        if marker in _FRAMES and data[at] != 8:
            return f"a {data[at]}-bit JPEG"
        if marker in _FRAMES and marker >= _LOSSLESS:
            return "a lossless JPEG" if marker == _LOSSLESS else "a hierarchical or arithmetic JPEG"
    return None


def _segments(data: bytes) -> Iterator[tuple[int, int]]:
    """Each marker before the first scan, with where its content starts."""
    at = 2
    while at + 4 < len(data) and data[at] == 0xFF and data[at + 1] != _SCAN:
        yield data[at + 1], at + 4
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
