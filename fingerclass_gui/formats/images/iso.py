"""ISO/IEC 19794-4 finger image records of 2005 and 2011, and their twin, INCITS 381."""

import struct
from collections.abc import Callable
from functools import partial

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.positions import OTHER_IMPRESSION, PLAIN_CONTACTLESS
from fingerclass_gui.formats.images.encoded import EncodedImage, ImageHeader, ImageList, scale_of
from fingerclass_gui.formats.limits import check_image_count

_RAW, _PACKED = 0, 1
_GENERAL_2005 = struct.Struct(">4xBB4xHHBB2x")  # what follows the length
_VIEW_2005 = struct.Struct(">4xB3xBHHx")
_GENERAL_2011 = struct.Struct(">12xH?x")
_IMAGE_2011 = struct.Struct(">BxB4xHHBBBHHI")  # from the position to the data's length
_QUALITY_AT = 18
# Impression codes are ANSI/NIST's, but for 9: contactless in 2005, and a vertical roll in 2011.
_IMPRESSIONS_2005, _IMPRESSIONS_2011 = {9: PLAIN_CONTACTLESS}, {9: OTHER_IMPRESSION}
_DAMAGED = "The ISO 19794-4 record is damaged or cut short"


def list_iso_images(data: bytes) -> ImageList:
    """Each finger view. Raises UnreadableError if the general header is unusable."""
    try:
        if data[4:8] == b"020\0":
            count, certified = _GENERAL_2011.unpack_from(data)
            return _views(data, _GENERAL_2011.size, count, partial(_view_2011, certified=certified))
        if data[4:8] == b"010\0":
            at = 18 if _is_incits(data) else 14
            count, *general = _GENERAL_2005.unpack_from(data, at)
            return _views(
                data, at + _GENERAL_2005.size, count, partial(_view_2005, general=general)
            )
    except struct.error:
        raise UnreadableError(f"{_DAMAGED}.") from None
    raise UnreadableError("Only the 2005 and 2011 editions of ISO 19794-4 are read.")


def _is_incits(data: bytes) -> bool:
    """Whether it is INCITS 381, which has the same version and four more bytes before the unit."""

    def views_fill(at: int) -> bool:
        for _ in range(256):
            if at >= len(data):
                break
            at += max(int.from_bytes(data[at : at + 4]), _VIEW_2005.size)
        return at == len(data)

    if views_fill(32) != views_fill(36):
        return views_fill(36)
    return data[19:20] not in (b"\1", b"\2")


def _views(data: bytes, at: int, promised: int, read: Callable[[bytes], EncodedImage]) -> ImageList:
    views: ImageList = []
    end = min(len(data), max(at, int.from_bytes(data[8 : 12 if data[5] == ord("2") else 14])))
    # In 2005 the count is of fingers, each of which may have several views.
    while len(views) < promised or at + _VIEW_2005.size < end:
        check_image_count(len(views) + 1)
        length = int.from_bytes(data[at : at + 4])
        if not _VIEW_2005.size <= length <= len(data) - at:
            rest = ", so any further images are lost" if len(views) + 1 < promised else ""
            return [*views, UnreadableError(f"{_DAMAGED}{rest}.")]
        try:
            views.append(read(data[at : at + length]))
        except (struct.error, IndexError):
            views.append(UnreadableError(f"{_DAMAGED}."))
        at += length
    return views


def _view_2005(view: bytes, general: list[int]) -> EncodedImage:
    unit, across, down, depth, method = general
    position, impression, width, height = _VIEW_2005.unpack_from(view)
    scale = scale_of(unit, across, down)
    header = ImageHeader(
        width, height, depth, method not in (_RAW, _PACKED), scale, method == _PACKED
    )
    impression = _IMPRESSIONS_2005.get(impression, impression)
    return EncodedImage(view[_VIEW_2005.size :], 0, header, position, impression)


def _view_2011(view: bytes, certified: bool) -> EncodedImage:
    at = _QUALITY_AT + 1 + 5 * view[_QUALITY_AT]
    if certified:
        at += 1 + 3 * view[at]
    position, unit, across, down, depth, method, impression, width, height, length = (
        _IMAGE_2011.unpack_from(view, at)
    )
    scale = scale_of(unit, across, down)
    header = ImageHeader(
        width, height, depth, method not in (_RAW, _PACKED), scale, method == _PACKED
    )
    at += _IMAGE_2011.size
    impression = _IMPRESSIONS_2011.get(impression, impression)
    return EncodedImage(view[at : at + length], 0, header, position, impression)
