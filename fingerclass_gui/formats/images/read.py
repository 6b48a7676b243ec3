"""REWRITE THIS DOCSTRING.

From a file to its images. The content picks the decoder, never the name.

From one payload to an image with square pixels, its scale and what its file says of it.

The pages of a TIFF. They are found here, so that a damaged one does not hide the next.

A file as it is handed to a worker.
"""

import hashlib
import os
import struct
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Box, Contents, Pixels, Print, Refused, Region
from fingerclass_gui.domain.scale import MAX_PPI, STANDARD_PPI, PpiSource
from fingerclass_gui.formats import limits
from fingerclass_gui.formats.images import encoded, file_types, iso
from fingerclass_gui.formats.images.decoder_client import (
    DecodedImage,
    count_frames,
    count_pixels,
    decode_pixels,
)
from fingerclass_gui.formats.images.encoded import EncodedImage, ImageList, PpiPair
from fingerclass_gui.formats.images.file_types import WSQ, image_format
from fingerclass_gui.formats.limits import check_image_count
from fingerclass_gui.formats.nist import transaction
from fingerclass_gui.formats.nist.features import stored_features

FORMAT_NAMES = "ANSI/NIST, ISO 19794-4, WSQ, PNG, TIFF, JPEG, JPEG 2000, BMP, PGM, GIF or WebP"
_MAX_REASONS = 3  # in one message

MIN_CREDIBLE_PPI = 151  # programs write 72, 96 or 150 when they do not know
SQUARE_RATIO = 1.02  # resolutions within this ratio are the same but for rounding
MAX_PPI_RATIO = 4.0  # beyond this ratio they are a mistake

MIRRORED_BY_EXIF = (
    "The file's EXIF orientation mirrors the image, and it is shown mirrored, as in other viewers."
    " If that tag is wrong, left and right loops are swapped."
)
ZEROED = "A black band starts in the middle of a row, as it does in a damaged or interrupted copy."
MIN_STEP = 8  # px: of such a row, the least that is black and the least that is not

_SUBFILE_TYPE, _SHORT = 254, 3
_PREVIEW_OR_MASK = 0b101


def read_images(path: str | os.PathLike[str], ppi: float | None = None) -> list[Print]:
    """The whole images that can be read in a file. Raises UnreadableError if there are none."""
    return decode_file(file_content(path), os.fspath(path), ppi).images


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
        limits.check_limit(size, limits.MAX_FILE_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error


def decode_file(data: bytes, file: str, ppi: float | None = None) -> Contents:
    """Each image in a file's content, or why not. Raises UnreadableError if none can be read."""
    listing = _list_images(data)
    _check_total(listing)
    contents, total = Contents([]), 0
    for record in range(len(listing)):
        try:
            image = _listed_image(listing, file, record, ppi)
        except UnreadableError as error:
            contents.refused.append(Refused(record, str(error)))
            continue
        contents.images.append(image)
        total += image.pixels.size  # more than the headers gave, where pixels were made square
        limits.check_limit(total, limits.MAX_FILE_PIXELS, "pixels in all")
    if not contents.images:
        reasons = list(dict.fromkeys(refused.reason for refused in contents.refused))
        raise UnreadableError(" ".join(reasons[:_MAX_REASONS]))
    return contents


def decode_record(data: bytes, file: str, record: int, ppi: float | None = None) -> Print:
    """One image, without decoding the others. Raises UnreadableError."""
    listing = _list_images(data)
    if not 0 <= record < len(listing):
        raise UnreadableError(f"The file has no image {record + 1}.")
    return _listed_image(listing, file, record, ppi)


def _listed_image(listing: ImageList, file: str, record: int, ppi: float | None) -> Print:
    payload = listing[record]
    if isinstance(payload, UnreadableError):
        raise payload
    try:
        return replace(_to_print(payload, ppi), file=file, index=record, region=Region(record))
    except MemoryError:
        raise UnreadableError("There is not enough memory to decode the image.") from None


def _list_images(data: bytes) -> ImageList:
    listing: ImageList
    match file_types.file_format(data):
        case None:
            unknown = f"This is not a readable {FORMAT_NAMES} file."
            raise UnreadableError(file_types.why_unsupported(data) or unknown)
        case file_types.NIST:
            listing = transaction.list_nist_images(data)
        case file_types.ISO:
            listing = iso.list_iso_images(data)
        case file_types.TIFF:
            listing = list_tiff_pages(data)
        case _:
            frames = count_frames(data)
            limits.check_image_count(frames)
            listing = [EncodedImage(data, frame) for frame in range(frames)]
    limits.check_image_count(len(listing))
    if not listing:
        raise UnreadableError("The file holds no image.")
    return listing


def _check_total(listing: ImageList) -> None:
    """Refuse the file by its headers. One that is unreadable takes its image's place."""
    total = 0
    for record, payload in enumerate(listing if len(listing) > 1 else ()):
        try:
            total += _pixel_count(payload) if isinstance(payload, EncodedImage) else 0
        except UnreadableError as error:
            listing[record] = error
        limits.check_limit(total, limits.MAX_FILE_PIXELS, "pixels in all")


def _pixel_count(payload: EncodedImage) -> int:
    """How many pixels decoding will give, from the header alone. Raises UnreadableError."""
    if _is_raw(payload):
        assert payload.header
        limits.check_image_size(payload.header.width, payload.header.height)
        return payload.header.width * payload.header.height
    return count_pixels(payload.data, payload.page)


def _to_print(payload: EncodedImage, ppi: float | None = None) -> Print:
    """The image at `ppi`, or its stated resolution, or an assumed 500. Raises UnreadableError."""
    picture, header = _decoded(payload), payload.header
    height, width = picture.pixels.shape
    scale = _credible(header.scale if header else picture.scale)
    if image_format(payload.data) == WSQ:  # in a record, other formats' tags are their encoder's
        scale = scale or _credible(picture.scale)
    marked_at = scale or (ppi or STANDARD_PPI,) * 2
    stored = stored_features(payload.features, (width, height), marked_at, payload.position)
    pixels, notes = _squared(picture.pixels, scale), []
    if header and (header.width, header.height) != (width, height):
        notes.append(
            f"The record gives the size as {header.width} × {header.height}, but its image is"
            f" {width} × {height}, which is used."
        )
    across, down = pixels.shape[1] / width, pixels.shape[0] / height
    if scale and pixels is not picture.pixels:
        notes.append(
            f"The file has {scale[0]:.0f} ppi across and {scale[1]:.0f} down, so the image is"
            " stretched to square pixels."
        )
    doubts = stored.doubts
    if picture.flipped:
        doubts += (MIRRORED_BY_EXIF,)
    if _has_zeroed_rows(picture.pixels):
        doubts += (ZEROED,)
    stored = replace(
        payload.stored,
        patterns=stored.patterns,
        coarse_class=stored.coarse_class,
        tonal_reversal=stored.tonal_reversal,
        areas=tuple(replace(one, box=_stretched(one.box, across, down)) for one in stored.areas),
        marks=tuple(replace(mark, x=mark.x * across, y=mark.y * down) for mark in stored.marks),
        notes=(*notes, *stored.notes, *doubts),
        doubts=doubts,
        conversions=picture.conversions,
    )
    position, impression = payload.position, payload.impression
    return Print(pixels, *_ppi(ppi, scale), position=position, impression=impression, stored=stored)


def _ppi(given: float | None, scale: PpiPair | None) -> tuple[float, PpiSource]:
    if given is not None:
        return given, PpiSource.USER
    if scale is None:
        return STANDARD_PPI, PpiSource.ASSUMED
    # Most formats store pixels per metre or centimetre, which turns 500 into 499.999.
    return float(round(max(scale))), PpiSource.FILE


def _is_raw(payload: EncodedImage) -> bool:
    header, known = payload.header, image_format(payload.data)
    if header is None:
        return False
    fits = encoded.has_raw_length(payload.data, header)
    if header.compressed and not known and not fits:
        raise UnreadableError(
            "The image is damaged, or in a compression other than WSQ, JPEG, JPEG 2000 and PNG."
        )
    return not known or (fits and not header.compressed)  # raw pixels can start like a signature


def _decoded(payload: EncodedImage) -> DecodedImage:
    if payload.sha256 and payload.sha256 != hashlib.sha256(payload.data).hexdigest():
        raise UnreadableError("The image is damaged: it does not match the hash in its record.")
    if _is_raw(payload):
        assert payload.header
        return DecodedImage(encoded.read_raw(payload.data, payload.header))
    return decode_pixels(payload.data, payload.page)


def _has_zeroed_rows(pixels: Pixels) -> bool:
    """Whether wholly black rows adjoin one that is black from one end, and then an ordinary one.

    That is how zeros show in uncompressed pixels. A black margin or ground has no such step.
    """
    for rows in (pixels, pixels[::-1]):
        black = np.asarray(rows.max(axis=1) == 0)
        for at in np.flatnonzero(black[2:] & ~black[1:-1]):
            for before, row in (rows[at : at + 2], rows[at : at + 2, ::-1]):
                run = int(np.argmax(row > 0))
                if MIN_STEP <= run <= len(row) - MIN_STEP and np.mean(before[:run] > 0) > 0.9:
                    return True
    return False


def _stretched(box: Box, across: float, down: float) -> Box:
    return Box(box.x * across, box.y * down, round(box.width * across), round(box.height * down))


def _credible(scale: PpiPair | None) -> PpiPair | None:
    if scale is None or not MIN_CREDIBLE_PPI <= max(scale) <= MAX_PPI:
        return None
    return scale if max(scale) <= MAX_PPI_RATIO * min(scale) else None


def _squared(pixels: Pixels, scale: PpiPair | None) -> Pixels:
    """The coarser direction is stretched to the finer, so that no detail is lost."""
    if scale is None or max(scale) < SQUARE_RATIO * min(scale):
        return pixels
    width, height = (
        round(n * max(scale) / ppi) for n, ppi in zip(pixels.shape[::-1], scale, strict=True)
    )
    limits.check_image_size(width, height)
    return np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.BICUBIC))


def list_tiff_pages(data: bytes) -> ImageList:
    """Each page by its directory's offset, but for previews and masks."""
    order, big = "<" if data.startswith(b"II") else ">", b"+" in data[2:4]
    count, link, entry = (
        struct.Struct(order + code)
        for code in (("Q", "Q", "HHQ8s") if big else ("H", "I", "HHI4s"))
    )
    pages: ImageList = []
    previews: ImageList = []
    seen = set()
    try:
        (at,) = link.unpack_from(data, link.size)
        while at and at not in seen:
            seen.add(at)
            check_image_count(len(seen))
            (entries,) = count.unpack_from(data, at)
            tag, kind, _, value = entry.unpack_from(data, at + count.size)  # tags are in order
            (flags,) = struct.unpack_from(order + ("H" if kind == _SHORT else "I"), value)
            page = EncodedImage(data, at)
            (at,) = link.unpack_from(data, at + count.size + entries * entry.size)
            (previews if tag == _SUBFILE_TYPE and flags & _PREVIEW_OR_MASK else pages).append(page)
    except (struct.error, OverflowError):
        rest = ", so any further pages are lost" if pages else ""
        pages.append(UnreadableError(f"The TIFF file is damaged or cut short{rest}."))
    return pages or previews


class InputFile(NamedTuple):
    """With neither `data` nor the `error` that reading it gave, the worker reads the file."""

    file: str
    data: bytes = b""
    error: str = ""

    def content(self) -> bytes:
        """Raises UnreadableError."""
        if self.error:
            raise UnreadableError(self.error)
        return self.data or file_content(self.file)


def load_input(file: str) -> InputFile:
    """For a worker that does not see this machine's files."""
    try:
        return InputFile(file, file_content(file))
    except UnreadableError as error:
        return InputFile(file, error=str(error))
