"""The marks on a print and in its legend. They are black with a white edge, and differ in shape.

A place is a complex number, x + iy, in mm on the page.
"""

import cmath
import math
from collections.abc import Iterable, Sequence

from fingerclass_gui.report.pdf.lettering import BLACK, WHITE, Pdf

Line = Sequence[complex]
RADIUS = 1.5  # mm, whatever the enlargement
THIN, THICK, EDGE = 0.18, 0.35, 0.36  # mm: two widths of line, and what the white edge adds
TICK = 1.1  # mm on either side of the counting line
DASHES = 1.4, 0.8


def towards(degrees: float, length: float) -> complex:
    return cmath.rect(length, -math.radians(degrees))


def stroke(pdf: Pdf, lines: Iterable[Line], width: float = THICK, *, dashed: bool = False) -> None:
    points = [[(at.real, at.imag) for at in line] for line in lines]
    for grey, extra in ((WHITE, EDGE), (BLACK, 0)):
        pdf.set_draw_color(grey)
        pdf.set_line_width(width + extra)
        pdf.set_dash_pattern(*DASHES if dashed and not extra else ())
        for line in points:
            pdf.polyline(line)
    pdf.set_dash_pattern()


def core(at: complex, directions: Iterable[float] = ()) -> list[Line]:
    ring = _polygon(at, range(0, 360, 15), RADIUS)
    return [ring, *_rays(at, directions, RADIUS, 3 * RADIUS)]


def delta(at: complex, directions: Sequence[float] = ()) -> list[Line]:
    corner = 1.35 * RADIUS
    triangle = _polygon(at, directions or (90, 210, 330), corner)
    return [triangle, *_rays(at, directions, corner, 2.5 * RADIUS)]


def cross(at: complex) -> list[Line]:
    return [(at - RADIUS, at + RADIUS), (at - 1j * RADIUS, at + 1j * RADIUS)]


def square(at: complex) -> list[Line]:
    return [_polygon(at, (45, 135, 225, 315), RADIUS)]


def counted(start: complex, end: complex, crossings: Iterable[complex]) -> list[Line]:
    across = cmath.rect(TICK, cmath.phase(end - start) + math.pi / 2)
    return [(start, end), *((at - across, at + across) for at in crossings)]


def _polygon(at: complex, angles: Iterable[float], radius: float) -> Line:
    corners = [at + towards(angle, radius) for angle in angles]
    return [*corners, *corners[:2]]  # past the start, so that its corner is closed


def _rays(at: complex, angles: Iterable[float], start: float, end: float) -> list[Line]:
    return [(at + towards(angle, start), at + towards(angle, end)) for angle in angles]
