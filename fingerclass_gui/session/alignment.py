"""Finding the same skin on two prints, from the minutiae that a match has paired."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.search import Match
from fingerclass_gui.session.exhibits import Exhibit

NEAR = 10.0  # px, about a ridge: a pair this close to a place all but decides where it goes


@dataclass(frozen=True)
class Alignment:
    """From one print to another that is `scale` times as large, and turned anticlockwise by `turn`.

    Skin stretches, so a place follows the nearest of the `anchors`, of which there is at least one.
    """

    anchors: Sequence[tuple[Point, Point]]
    turn: float
    scale: float

    def __call__(self, point: Point) -> Point:
        # y points down, so anticlockwise is negative.
        spin = cmath.rect(self.scale, -math.radians(self.turn))
        total, weights = 0j, 0.0
        for here, there in self.anchors:
            away = complex(point.x - here.x, point.y - here.y)
            weight = (abs(away) ** 2 + NEAR**2) ** -2
            total += weight * (complex(there.x, there.y) + spin * away)
            weights += weight
        return Point(total.real / weights, total.imag / weights)

    @property
    def back(self) -> "Alignment":
        return Alignment([(b, a) for a, b in self.anchors], -self.turn, 1 / self.scale)


def align(probe: Exhibit, other: Exhibit, match: Match) -> Alignment | None:
    """From the probe's pixels to the other's, or None if no minutiae were paired."""
    here, there = probe.template.minutiae, other.template.minutiae
    anchors = [(Point(here[a].x, here[a].y), Point(there[b].x, there[b].y)) for a, b in match.pairs]
    return Alignment(anchors, match.turn, other.print.ppi / probe.print.ppi) if anchors else None
