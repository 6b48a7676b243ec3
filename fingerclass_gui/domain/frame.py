"""The frame in which a print is displayed once it has been turned."""

import math
from dataclasses import dataclass, replace

from fingerclass_gui.domain.points import Mark, Point


@dataclass(frozen=True)
class Frame:
    """An image turned anticlockwise by `turn` degrees, on the smallest canvas that holds it."""

    image_width: int
    image_height: int
    turn: float = 0.0

    @property
    def width(self) -> float:
        cos, sin = self._cos_sin
        return self.image_width * abs(cos) + self.image_height * abs(sin)

    @property
    def height(self) -> float:
        cos, sin = self._cos_sin
        return self.image_width * abs(sin) + self.image_height * abs(cos)

    def displayed(self, point: Point) -> Point:
        """Where a point of the image is on the canvas."""
        if not self.turn:
            return point
        cos, sin = self._cos_sin
        x, y = point.x - (self.image_width - 1) / 2, point.y - (self.image_height - 1) / 2
        return Point(
            x * cos + y * sin + (self.width - 1) / 2, y * cos - x * sin + (self.height - 1) / 2
        )

    def on_image(self, point: Point) -> Point:
        """Where a point of the canvas is on the image."""
        if not self.turn:
            return point
        cos, sin = self._cos_sin
        x, y = point.x - (self.width - 1) / 2, point.y - (self.height - 1) / 2
        return Point(
            x * cos - y * sin + (self.image_width - 1) / 2,
            y * cos + x * sin + (self.image_height - 1) / 2,
        )

    def displayed_mark(self, mark: Mark) -> Mark:
        place = self.displayed(mark.point)
        directions = tuple((angle + self.turn) % 360 for angle in mark.directions)
        return replace(mark, x=place.x, y=place.y, directions=directions)

    @property
    def _cos_sin(self) -> tuple[float, float]:
        # Rounding makes quarter turns exact.
        angle = math.radians(self.turn)
        return round(math.cos(angle), 15), round(math.sin(angle), 15)
