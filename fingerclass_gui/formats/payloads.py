"""An image as its file holds it, before it is decoded."""

from dataclasses import dataclass

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import NOTHING_STORED, Stored
from fingerclass_gui.formats.nist.fields import Fields

Scale = tuple[float, float]  # ppi across and down


@dataclass(frozen=True)
class Header:
    """What a record says of its image. Where the image's own content differs, the content wins."""

    width: int
    height: int
    depth: int = 8
    compressed: bool = False
    scale: Scale | None = None
    packed: bool = False  # pixels share bytes, and rows are not padded
    ink_is_high: bool = False


@dataclass(frozen=True)
class Payload:
    """`page` is a frame's number, or the offset of a TIFF's page. `features` are Type-9 records.

    `stored` is what the other records say of the subject's fingers, and this one of its position.
    """

    data: bytes
    page: int = 0
    header: Header | None = None
    position: int | None = None
    impression: int | None = None
    stored: Stored = NOTHING_STORED
    features: tuple[Fields, ...] = ()
    sha256: str | None = None  # of `data`, as its record states it


# One item for each of a file's images: the image, or why it cannot be had.
Listing = list[Payload | UnreadableError]


def scale_of(unit: int | None, across: float | None, down: float | None) -> Scale | None:
    """A record's resolution. ANSI/NIST and ISO agree that unit 1 is the inch and 2 the cm."""
    if unit not in (1, 2) or not across:
        return None
    factor = 2.54 if unit == 2 else 1
    return across * factor, (down or across) * factor
