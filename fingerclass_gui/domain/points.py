"""Places on a print.

Coordinates are pixels of the image as displayed, x right and y down, with (0, 0) at the centre of
the top-left pixel. Angles are degrees, anticlockwise on screen, 0 pointing right.
"""

import math
from dataclasses import dataclass
from enum import StrEnum

SAME_PLACE = 0.75  # px: under the least nudge, and over what turning the frame rounds off


@dataclass(frozen=True)
class Point:
    """A position in pixels."""

    x: float
    y: float


class Kind(StrEnum):
    """The two kinds of singular point."""

    CORE = "core"
    DELTA = "delta"


@dataclass(frozen=True)
class Mark:
    """A core or a delta.

    `directions` holds one angle for a core, out of its open end, and three for a delta, along its
    arms. It is empty where the ridges show none, as at the centre of a round whorl. `strength`,
    from 0 to 1, is how well the ridges fit the shape; it is None where a person placed the mark.
    """

    kind: Kind
    x: float
    y: float
    directions: tuple[float, ...] = ()
    strength: float | None = None

    def __post_init__(self) -> None:
        # Points often come from a table, with a word for their kind and numpy's numbers.
        vars(self).update(kind=Kind(self.kind), x=float(self.x), y=float(self.y))
        if not math.isfinite(self.x + self.y):
            raise ValueError("A mark's coordinates must be finite numbers.")

    @property
    def point(self) -> Point:
        return Point(self.x, self.y)
