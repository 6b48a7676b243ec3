"""From a file to its images. The content picks the decoder, never the name."""

import os
from dataclasses import replace
from pathlib import Path

from fingerclass_gui.domain.contents import Contents, Refused
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.regions import Region
from fingerclass_gui.formats import iso, limits, signatures, tiff
from fingerclass_gui.formats.decoding.client import count_frames
from fingerclass_gui.formats.images import pixels_in, read_image
from fingerclass_gui.formats.nist import images as nist
from fingerclass_gui.formats.payloads import Listing, Payload

FORMAT_NAMES = "ANSI/NIST, ISO 19794-4, WSQ, PNG, TIFF, JPEG, JPEG 2000, BMP, PGM, GIF or WebP"
_MOST_REASONS = 3  # in one message


def read_file(path: str | os.PathLike[str], ppi: float | None = None) -> list[Print]:
    """The whole images that can be read in a file. Raises UnreadableError if there are none."""
    return decode(file_content(path), os.fspath(path), ppi).images


def file_content(path: str | os.PathLike[str]) -> bytes:
    """A file's content. Raises UnreadableError."""
    path = Path(path)
    try:
        size = path.stat().st_size
        if path.is_dir():
            next(path.iterdir(), None)  # raises the cause if the folder is locked
        if not path.is_file():
            raise UnreadableError("This is not a file.")
        if not size:
            raise UnreadableError("The file is empty.")
        limits.check_limit(size, limits.GREATEST_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error


def decode(data: bytes, file: str, ppi: float | None = None) -> Contents:
    """Each image in a file's content, or why not. Raises UnreadableError if none can be read."""
    listing = _listing(data)
    _check_total(listing)
    contents, total = Contents([]), 0
    for record in range(len(listing)):
        try:
            image = _image(listing, file, record, ppi)
        except UnreadableError as error:
            contents.refused.append(Refused(record, str(error)))
            continue
        contents.images.append(image)
        total += image.pixels.size  # more than the headers gave, where pixels were made square
        limits.check_limit(total, limits.GREATEST_FILE_PIXELS, "pixels in all")
    if not contents.images:
        reasons = list(dict.fromkeys(refused.reason for refused in contents.refused))
        raise UnreadableError(" ".join(reasons[:_MOST_REASONS]))
    return contents


def decode_record(data: bytes, file: str, record: int, ppi: float | None = None) -> Print:
    """One image, without decoding the others. Raises UnreadableError."""
    listing = _listing(data)
    if not 0 <= record < len(listing):
        raise UnreadableError(f"The file has no image {record + 1}.")
    return _image(listing, file, record, ppi)


def _image(listing: Listing, file: str, record: int, ppi: float | None) -> Print:
    payload = listing[record]
    if isinstance(payload, UnreadableError):
        raise payload
    try:
        return replace(read_image(payload, ppi), file=file, index=record, region=Region(record))
    except MemoryError:
        raise UnreadableError("There is not enough memory to decode the image.") from None


def _listing(data: bytes) -> Listing:
    listing: Listing
    match signatures.file_format(data):
        case None:
            unknown = f"This is not a readable {FORMAT_NAMES} file."
            raise UnreadableError(signatures.refusal(data) or unknown)
        case signatures.NIST:
            listing = nist.list_images(data)
        case signatures.ISO:
            listing = iso.list_images(data)
        case signatures.TIFF:
            listing = tiff.list_pages(data)
        case _:
            frames = count_frames(data)
            limits.check_count(frames)
            listing = [Payload(data, frame) for frame in range(frames)]
    limits.check_count(len(listing))
    if not listing:
        raise UnreadableError("The file holds no image.")
    return listing


def _check_total(listing: Listing) -> None:
    """Refuse the file by its headers. One that is unreadable takes its image's place."""
    total = 0
    for record, payload in enumerate(listing if len(listing) > 1 else ()):
        try:
            total += pixels_in(payload) if isinstance(payload, Payload) else 0
        except UnreadableError as error:
            listing[record] = error
        limits.check_limit(total, limits.GREATEST_FILE_PIXELS, "pixels in all")
