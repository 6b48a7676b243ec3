"""The ridge flow of a finger: a zero-pole model, bent to the shape of a fingertip.

Each core turns the flow by half its bearing and each delta by minus half (Sherlock and Monro's
model). No other term winds round a point, so the flow has exactly the singular points it was given.

Places are complex numbers in px, with the imaginary axis *up*, so that their arguments are
anticlockwise on screen. Angles inside this module are radians.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.synthetic.rendering import SIZE, Plane

_MIDDLE = (SIZE - 1) / 2  # px: the origin of places is the middle of the image
_PATTERN_RADIUS = 150.0  # px: about the radius of the pattern area, where twist and hairpin act
_BEARING_STEP = 0.25  # degrees: the precision of a mark's directions
_EPSILON = 1e-3  # px: near enough to a point for that point alone to turn the flow


@dataclass(frozen=True)
class FlowModel:
    """The parameters of one finger's flow. There are as many deltas as cores, seen or not."""

    cores: tuple[complex, ...]
    deltas: tuple[complex, ...]
    summit: complex
    """The middle of the pattern, which the outer ridges arch over."""
    base: float
    """The height in px of the joint's crease, along which ridges run level."""
    rise: float
    """How steeply the outer ridges climb, in radians, beyond what the points make them."""
    span: float
    """The distance in px from the summit to the steepest part of its flanks."""
    lean: float = 0.0
    """How far the line of crests moves right, in px, for each px of height."""
    twist: float = 0.0
    """A turn of the flow at the summit, in radians, which steepens a loop or winds a whorl."""
    hairpin: float = 0.0
    """How far, in radians, the ridges beside a core close in from a parabola towards a U."""
    stretch: float = 1.0
    """The pattern's height over its width. Above 1, loops are slim and whorls oval."""

    def angle(self, places: NDArray[np.complex128]) -> NDArray[np.float64]:
        """The ridge direction at `places`, in radians, meaningful modulo pi."""
        angle = self._zero_pole(places)
        for core in self.cores if self.hairpin else ():
            offset = places - core
            angle -= self.hairpin * np.sin(np.angle(offset) - self._opening(core)) * _near(offset)
        return angle

    def _opening(self, core: complex) -> float:
        """The bearing of a core's open end."""
        # Unstretched, the flow close by at bearing b is east + b/2, and radial where that is b.
        ridge = self._zero_pole(np.array([core + _EPSILON]))[0]
        east = np.arctan2(np.sin(ridge) / self.stretch, np.cos(ridge))
        return float(np.arctan2(self.stretch * np.sin(2 * east), np.cos(2 * east)))

    def _zero_pole(self, places: NDArray[np.complex128]) -> NDArray[np.float64]:
        angle = self._dome(places) + self.twist * _near(places - self.summit)
        for points, half in ((self.cores, 0.5), (self.deltas, -0.5)):
            for point in points:
                # A point's reflection in the crease cancels its turn there: the base lies level.
                reflection = point.conjugate() + 2j * self.base
                turn = self._squashed(places - point) * self._squashed(places - reflection)
                angle += half * np.angle(turn)
        return np.asarray(np.arctan2(self.stretch * np.sin(angle), np.cos(angle)), np.float64)

    def _squashed(self, offsets: NDArray[np.complex128]) -> NDArray[np.complex128]:
        """Offsets as they were before the stretch."""
        return np.asarray(offsets.real + 1j / self.stretch * offsets.imag, np.complex128)

    def _dome(self, places: NDArray[np.complex128]) -> NDArray[np.float64]:
        """Arcs over the summit that widen towards the tip and flatten towards the crease."""
        offset = places - self.summit
        height = np.maximum(places.imag - self.base, 0) / (self.summit.imag - self.base)
        across = (offset.real - self.lean * offset.imag) / (self.span * (0.6 + 0.4 * height**2.5))
        flank = 2 * across / (1 + across**2)
        return np.asarray(-self.rise * 1.25 * np.tanh(1.1 * height**2) * flank, np.float64)


def _near(offsets: NDArray[np.complex128]) -> NDArray[np.float64]:
    """A weight that falls from 1 at no offset to nothing beyond the pattern area."""
    return np.asarray(np.exp(-((np.abs(offsets) / _PATTERN_RADIUS) ** 2)), np.float64)


def orientation(flow: FlowModel) -> Plane:
    """The ridge direction at every pixel, in degrees in [0, 180), anticlockwise on screen."""
    steps = np.arange(SIZE) - _MIDDLE
    degrees = np.degrees(flow.angle(steps[None, :] - 1j * steps[:, None])) % 180
    plane = degrees.astype(np.float32)
    plane[plane >= 180] = 0  # rounding can reach the open end
    return plane


def singular_points(flow: FlowModel) -> tuple[Mark, ...]:
    """Every core, then every delta, in image pixels. Coincident cores have no direction."""
    found = []
    for kind, points in ((Kind.CORE, flow.cores), (Kind.DELTA, flow.deltas)):
        for point in points:
            directions = _directions(flow, point) if points.count(point) == 1 else ()
            found.append(Mark(kind, _MIDDLE + point.real, _MIDDLE - point.imag, directions))
    return tuple(found)


def _directions(flow: FlowModel, point: complex) -> tuple[float, ...]:
    """The bearings, in degrees, along which ridges run straight out of `point`."""
    bearings = np.arange(0, 360, _BEARING_STEP)
    ring = np.exp(1j * np.radians(bearings))
    # Doubled, the angle from the radius to the ridge falls through 0 once at each arm.
    gap = np.exp(2j * (flow.angle(point + _EPSILON * ring) - np.angle(ring)))
    arms = (gap.real > 0) & (gap.imag >= 0) & (np.roll(gap.imag, -1) < 0)
    return tuple(float(bearing) for bearing in bearings[arms])
