"""A ridge area that a person drew, as the polygons and brush strokes that make it up."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from fingerclass_gui.domain.points import Point

MAX_COORDINATE = 1e6  # px: far off any image

Places = Iterable[Point | tuple[float, float]]


@dataclass(frozen=True)
class AreaPart:
    """A polygon through `points` or, if `brush` is not 0, a round stroke that wide, in pixels."""

    points: tuple[Point, ...]
    brush: float = 0.0
    removes: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.brush <= MAX_COORDINATE:
            raise ValueError("A brush's width must be a positive number of pixels.")
        if len(self.points) < (1 if self.brush else 3):
            raise ValueError("A polygon needs three corners, and a brush stroke one point.")
        if not all(abs(at.x) + abs(at.y) <= MAX_COORDINATE for at in self.points):
            raise ValueError("An area's coordinates must be finite, and near the image.")


@dataclass(frozen=True)
class DrawnArea:
    """What is left once each part has been added or removed, in order, starting from nothing.

    Its points are pixels of the print, unturned. What lies off the print counts for nothing.
    """

    parts: tuple[AreaPart, ...] = ()

    @property
    def words(self) -> str:
        """How it was made, such as "1 polygon added, 2 brush strokes removed"."""
        counts = Counter(
            ("brush stroke" if part.brush else "polygon", "removed" if part.removes else "added")
            for part in self.parts
        )
        phrases = (f"{n} {noun}{'s' if n > 1 else ''} {done}" for (noun, done), n in counts.items())
        return ", ".join(phrases) or "empty"

    def adding(self, points: Places, brush: float = 0.0) -> "DrawnArea":
        """The area with a polygon added, or a stroke of a brush that many pixels wide."""
        return DrawnArea((*self.parts, AreaPart(_points(points), float(brush))))

    def removing(self, points: Places, brush: float = 0.0) -> "DrawnArea":
        """The area less a polygon, or a stroke of a brush that many pixels wide."""
        return DrawnArea((*self.parts, AreaPart(_points(points), float(brush), removes=True)))

    def moved(self, move: Callable[[Point], Point]) -> "DrawnArea":
        """The area with every point moved. `move` may shift, turn and mirror, but not enlarge."""
        return DrawnArea(
            tuple(replace(part, points=tuple(map(move, part.points))) for part in self.parts)
        )


def _points(places: Places) -> tuple[Point, ...]:
    pairs = ((at.x, at.y) if isinstance(at, Point) else at for at in places)
    return tuple(Point(float(x), float(y)) for x, y in pairs)
