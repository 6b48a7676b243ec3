"""From one payload to an image with square pixels, its scale and what its file says of it."""

import hashlib
from dataclasses import replace

import numpy as np
from PIL import Image

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Pixels, PpiSource, Print
from fingerclass_gui.domain.regions import Box
from fingerclass_gui.domain.scale import GREATEST_PPI, STANDARD_PPI
from fingerclass_gui.formats import limits, raw
from fingerclass_gui.formats.decoding.client import Picture, count_pixels, decode_picture
from fingerclass_gui.formats.nist.features import stored_features
from fingerclass_gui.formats.payloads import Payload, Scale
from fingerclass_gui.formats.signatures import WSQ, picture_format

LEAST_CREDIBLE_PPI = 151  # programs write 72, 96 or 150 when they do not know
SQUARE = 1.02  # resolutions within this ratio are the same but for rounding
MOST_OBLONG = 4.0  # beyond this ratio they are a mistake

MIRRORED_BY_EXIF = (
    "The file's EXIF orientation mirrors the image, and it is shown mirrored, as in other viewers."
    " If that tag is wrong, left and right loops are swapped."
)
ZEROED = "A black band starts in the middle of a row, as it does in a damaged or interrupted copy."
LEAST_STEP = 8  # px: of such a row, the least that is black and the least that is not


def pixels_in(payload: Payload) -> int:
    """How many pixels decoding will give, from the header alone. Raises UnreadableError."""
    if _is_raw(payload):
        assert payload.header
        limits.check_size(payload.header.width, payload.header.height)
        return payload.header.width * payload.header.height
    return count_pixels(payload.data, payload.page)


def read_image(payload: Payload, ppi: float | None = None) -> Print:
    """The image at `ppi`, or its stated resolution, or an assumed 500. Raises UnreadableError."""
    picture, header = _picture(payload), payload.header
    height, width = picture.pixels.shape
    scale = _credible(header.scale if header else picture.scale)
    if picture_format(payload.data) == WSQ:  # in a record, other formats' tags are their encoder's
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


def _ppi(given: float | None, scale: Scale | None) -> tuple[float, PpiSource]:
    if given is not None:
        return given, PpiSource.USER
    if scale is None:
        return STANDARD_PPI, PpiSource.ASSUMED
    # Most formats store pixels per metre or centimetre, which turns 500 into 499.999.
    return float(round(max(scale))), PpiSource.FILE


def _is_raw(payload: Payload) -> bool:
    header, known = payload.header, picture_format(payload.data)
    if header is None:
        return False
    fits = raw.fits(payload.data, header)
    if header.compressed and not known and not fits:
        raise UnreadableError(
            "The image is damaged, or in a compression other than WSQ, JPEG, JPEG 2000 and PNG."
        )
    return not known or (fits and not header.compressed)  # raw pixels can start like a signature


def _picture(payload: Payload) -> Picture:
    if payload.sha256 and payload.sha256 != hashlib.sha256(payload.data).hexdigest():
        raise UnreadableError("The image is damaged: it does not match the hash in its record.")
    if _is_raw(payload):
        assert payload.header
        return Picture(raw.read_raw(payload.data, payload.header))
    return decode_picture(payload.data, payload.page)


def _has_zeroed_rows(pixels: Pixels) -> bool:
    """Whether wholly black rows adjoin one that is black from one end, and then an ordinary one.

    That is how zeros show in uncompressed pixels. A black margin or ground has no such step.
    """
    for rows in (pixels, pixels[::-1]):
        black = np.asarray(rows.max(axis=1) == 0)
        for at in np.flatnonzero(black[2:] & ~black[1:-1]):
            for before, row in (rows[at : at + 2], rows[at : at + 2, ::-1]):
                run = int(np.argmax(row > 0))
                if LEAST_STEP <= run <= len(row) - LEAST_STEP and np.mean(before[:run] > 0) > 0.9:
                    return True
    return False


def _stretched(box: Box, across: float, down: float) -> Box:
    return Box(box.x * across, box.y * down, round(box.width * across), round(box.height * down))


def _credible(scale: Scale | None) -> Scale | None:
    if scale is None or not LEAST_CREDIBLE_PPI <= max(scale) <= GREATEST_PPI:
        return None
    return scale if max(scale) <= MOST_OBLONG * min(scale) else None


def _squared(pixels: Pixels, scale: Scale | None) -> Pixels:
    """The coarser direction is stretched to the finer, so that no detail is lost."""
    if scale is None or max(scale) < SQUARE * min(scale):
        return pixels
    width, height = (
        round(n * max(scale) / ppi) for n, ppi in zip(pixels.shape[::-1], scale, strict=True)
    )
    limits.check_size(width, height)
    return np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.BICUBIC))
