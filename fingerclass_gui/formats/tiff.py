"""The pages of a TIFF. They are found here, so that a damaged one does not hide the next."""

import struct

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.formats.limits import check_count
from fingerclass_gui.formats.payloads import Listing, Payload

_SUBFILE_TYPE, _SHORT = 254, 3
_PREVIEW_OR_MASK = 0b101


def list_pages(data: bytes) -> Listing:
    """Each page by its directory's offset, but for previews and masks."""
    order, big = "<" if data.startswith(b"II") else ">", b"+" in data[2:4]
    count, link, entry = (
        struct.Struct(order + code)
        for code in (("Q", "Q", "HHQ8s") if big else ("H", "I", "HHI4s"))
    )
    pages: Listing = []
    previews: Listing = []
    seen = set()
    try:
        (at,) = link.unpack_from(data, link.size)
        while at and at not in seen:
            seen.add(at)
            check_count(len(seen))
            (entries,) = count.unpack_from(data, at)
            tag, kind, _, value = entry.unpack_from(data, at + count.size)  # tags are in order
            (flags,) = struct.unpack_from(order + ("H" if kind == _SHORT else "I"), value)
            page = Payload(data, at)
            (at,) = link.unpack_from(data, at + count.size + entries * entry.size)
            (previews if tag == _SUBFILE_TYPE and flags & _PREVIEW_OR_MASK else pages).append(page)
    except (struct.error, OverflowError):
        rest = ", so any further pages are lost" if pages else ""
        pages.append(UnreadableError(f"The TIFF file is damaged or cut short{rest}."))
    return pages or previews
