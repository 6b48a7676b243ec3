"""A print: its pixels, where it lies in its file, and what the file says of it."""

import math
from dataclasses import dataclass, field, fields
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.area import DrawnArea
from fingerclass_gui.domain.classes import Basic, Pattern, Primary
from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.scale import MM_PER_INCH, STANDARD_PPI, PpiSource, checked_ppi

Pixels = NDArray[np.uint8]  # grey levels, indexed [y, x]


class Channel(StrEnum):
    """One colour of an image, in the order in which its pixels hold them."""

    RED = "red"
    GREEN = "green"
    BLUE = "blue"


@dataclass(frozen=True)
class Box:
    """A rectangle of an image, by its centre and size in the image's pixels.

    `turn` is how far its content is turned anticlockwise, in degrees, to stand upright.
    """

    x: float
    y: float
    width: int
    height: int
    turn: float = 0.0


@dataclass(frozen=True)
class Region:
    """Where a print lies in its file, and how it is presented. The original is never changed.

    It is the image at `record` in the file, cut to `box` (None for all of it), then mirrored.
    A `channel` takes the place of the grey that a colour image is given when it is read.
    """

    record: int = 0
    box: Box | None = None
    mirrored: bool = False
    inverted: bool = False
    channel: Channel | None = None


@dataclass(frozen=True)
class StoredArea:
    """A Type-9 record's region of interest, on the whole image, and what the record says of it.

    `orientation` is how far the fingertip is turned anticlockwise from straight up, give or take
    `uncertainty`, in degrees. `fingers` has each position that it may be, with the codes of its
    segment and of which side of the centre it shows, either of which may be empty. `outline` is
    its polygon, if it has one.
    """

    box: Box
    orientation: int | None = None
    uncertainty: int | None = None
    fingers: tuple[tuple[int, str, str], ...] = ()
    outline: tuple[Point, ...] = ()


@dataclass(frozen=True)
class Stored:
    """What the file itself says of a print. `marks` are in the print's own pixels.

    The first of `patterns` is its class, and any others are references. `notes` are sentences on
    how the image was read, and `doubts` are those of them that make any verdict on it need review.
    `conversions` are phrases on what it took to get upright 8-bit grey.

    Three lists hold positions of the subject's fingers: `amputated` ones left a partial print at
    most (XX), `missing` ones could not be printed (UP), and `scarred` ones have a scar (SR).
    `candidates` are the positions that the image's record offers, where it offers several.
    `tonal_reversal` is field 9.314: N if the image is a negative, P if in part, U if it may be.
    `coarse_class` is its class where the file says no more than arch, or a loop of unknown slant.
    `fingertips` are their boxes on the whole image, if it is taken for a photograph of fingers.
    """

    marks: tuple[Mark, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    amputated: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    conversions: tuple[str, ...] = ()
    missing: tuple[int, ...] = ()
    scarred: tuple[int, ...] = ()
    candidates: tuple[int, ...] = ()
    areas: tuple[StoredArea, ...] = ()
    tonal_reversal: str = ""
    coarse_class: Primary | Basic | None = None
    fingertips: tuple[Box, ...] = ()

    @property
    def maybe_mirrored(self) -> bool:
        """Whether the file suggests that the image is a mirror image."""
        return bool(self.fingertips) or any("mirror" in doubt for doubt in self.doubts)


WHOLE_IMAGE, NOTHING_STORED = Region(), Stored()


@dataclass(frozen=True)
class PrintMetadata:
    """What is known of a print apart from its pixels. `position` is ANSI/NIST's finger code."""

    file: str
    index: int
    width: int
    height: int
    ppi: float
    ppi_source: PpiSource
    position: int | None = None
    impression: int | None = None
    region: Region = WHOLE_IMAGE
    stored: Stored = NOTHING_STORED


@dataclass(frozen=True, eq=False)
class Print:
    """An 8-bit grey image of one impression, indexed [y, x], or a whole image that holds several.

    `position` and `impression` are ANSI/NIST's codes. `area` is the ridge area if a person drew
    it, and None leaves it to be found. `colours` are its RGB pixels, if it has colour.
    """

    pixels: Pixels
    ppi: float = STANDARD_PPI
    ppi_source: PpiSource = PpiSource.USER
    file: str = ""
    index: int = 0
    position: int | None = None
    impression: int | None = None
    region: Region = WHOLE_IMAGE
    stored: Stored = NOTHING_STORED
    area: DrawnArea | None = None
    colours: Pixels | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.pixels.ndim != 2 or self.pixels.dtype != np.uint8 or self.pixels.size == 0:
            raise ValueError("A print's pixels must be a two-dimensional, non-empty uint8 array.")
        checked_ppi(self.ppi)

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def mm_per_pixel(self) -> float:
        return MM_PER_INCH / self.ppi

    @property
    def stored_area(self) -> StoredArea | None:
        """The stored area that this print lies on, unless there are several that disagree."""
        areas = self.stored.areas
        if box := self.region.box:
            areas = tuple(area for area in areas if _lies_on(box, area.box))
        return areas[0] if len({(one.orientation, one.fingers) for one in areas}) == 1 else None

    @property
    def stored_orientation(self) -> float | None:
        """The stored area's orientation on the print as it is cut, from -180 to 180 degrees."""
        area, box = self.stored_area, self.region.box
        if area is None or area.orientation is None:
            return None
        turned = area.orientation + (box.turn if box else 0)
        return 180 - (180 - (-turned if self.region.mirrored else turned)) % 360

    @property
    def source(self) -> PrintMetadata:
        """Everything about the print but its pixels."""
        return PrintMetadata(*(getattr(self, field.name) for field in fields(PrintMetadata)))


def _lies_on(box: Box, area: Box) -> bool:
    """Whether a box has its centre in an upright area, or is centred near the area's."""
    across, down = abs(box.x - area.x), abs(box.y - area.y)
    inside = across <= area.width / 2 and down <= area.height / 2
    return inside or math.hypot(across, down) <= min(box.width, box.height) / 2


@dataclass(frozen=True)
class Refused:
    """An image that was not read. `record` is its place among the file's images, from 0."""

    record: int
    reason: str


@dataclass(frozen=True)
class Contents:
    """A file's whole images, or the prints cut from them, in the file's order."""

    images: list[Print]
    refused: list[Refused] = field(default_factory=list)
