"""Where a print lies in its file, and how it is presented. The original is never changed."""

from dataclasses import dataclass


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
    """The image at `record` in the file, cut to `box` (None for all of it), then mirrored."""

    record: int = 0
    box: Box | None = None
    mirrored: bool = False
    inverted: bool = False
