"""One finger's impression, and its scale."""

from dataclasses import dataclass, fields
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.domain.regions import Region
from fingerclass_gui.domain.scale import MM_PER_INCH, STANDARD_PPI, checked_ppi

Pixels = NDArray[np.uint8]


class PpiSource(StrEnum):
    """Where a print's resolution came from."""

    FILE = "file"
    USER = "user"
    ESTIMATED = "estimated"
    ASSUMED = "assumed"

    @property
    def is_guess(self) -> bool:
        """Whether neither the file nor the user gave the resolution."""
        return self in (PpiSource.ASSUMED, PpiSource.ESTIMATED)

    @property
    def words(self) -> str:
        others = {"file": "from the file", "user": "set by you", "estimated": "from ridge spacing"}
        return others.get(self, "assumed")


@dataclass(frozen=True)
class Stored:
    """What the file itself says of a print. `marks` are in the print's own pixels.

    The first of `patterns` is its class, and any others are references. `amputated` holds the
    positions of fingers that the file says are missing. `notes` are sentences on how the image
    was read, and `doubts` are those of them that make any verdict on it need review.
    `conversions` are phrases on what it took to get upright 8-bit grey.
    """

    marks: tuple[Mark, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    amputated: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    conversions: tuple[str, ...] = ()


WHOLE, NOTHING_STORED = Region(), Stored()


@dataclass(frozen=True)
class Source:
    """What is known of a print apart from its pixels. `position` is ANSI/NIST's finger code."""

    file: str
    index: int
    width: int
    height: int
    ppi: float
    ppi_source: PpiSource
    position: int | None = None
    impression: int | None = None
    region: Region = WHOLE
    stored: Stored = NOTHING_STORED


@dataclass(frozen=True, eq=False)
class Print:
    """An 8-bit grey image of one impression, indexed [y, x], or a whole image that holds several.

    `position` and `impression` are ANSI/NIST's codes.
    """

    pixels: Pixels
    ppi: float = STANDARD_PPI
    ppi_source: PpiSource = PpiSource.USER
    file: str = ""
    index: int = 0
    position: int | None = None
    impression: int | None = None
    region: Region = WHOLE
    stored: Stored = NOTHING_STORED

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
    def source(self) -> Source:
        return Source(**{field.name: getattr(self, field.name) for field in fields(Source)})
