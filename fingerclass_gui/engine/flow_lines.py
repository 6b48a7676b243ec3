"""Following the field. Places are on the grid, and a heading is a complex number of length 1."""

import cmath
import math

from fingerclass_gui.engine.grid import CELL_MM, Flow, Real, value_at

STEP = 1.5  # cells: short enough to go round the innermost recurve of a whorl
LEAD = 3.0  # cells run straight from a point, since the field has no direction at one
LEAST_DEPTH = 1.5  # cells: a line ends this near to the print's edge
RIDGE_PERIOD_MM = 0.46  # an adult's usual distance from ridge to ridge


def ridge_heading(field: Flow, place: complex, heading: complex) -> complex:
    """Of the two ways along the ridges at a place, the one nearer to `heading`."""
    rows, columns = field.shape
    column, x = divmod(min(max(place.real, 0.0), columns - 1.001), 1)
    row, y = divmod(min(max(place.imag, 0.0), rows - 1.001), 1)
    (a, b), (c, d) = field[int(row) : int(row) + 2, int(column) : int(column) + 2].tolist()
    doubled = (a + (b - a) * x) * (1 - y) + (c + (d - c) * x) * y
    if not doubled:
        return heading
    along = cmath.sqrt(doubled / abs(doubled))
    return along if (along * heading.conjugate()).real >= 0 else -along


def flow_line(
    field: Flow, depth: Real, start: complex, heading: complex, length_mm: float
) -> list[complex]:
    """The line that leaves a point at `heading` and follows the ridges. It has two places or more."""
    line = [start, start + LEAD * heading]
    for _ in range(round((length_mm / CELL_MM - LEAD) / STEP)):
        halfway = line[-1] + STEP / 2 * ridge_heading(field, line[-1], heading)
        heading = ridge_heading(field, halfway, heading)
        place = line[-1] + STEP * heading
        if value_at(depth, place) < LEAST_DEPTH:
            break
        line.append(place)
    return line


def ridges_crossed(field: Flow, start: complex, end: complex) -> float:
    """How many ridges of the usual width the straight line crosses. Smudges do not hide any."""
    steps = math.ceil(abs(end - start) / STEP)
    crossed = 0.0
    for number in range(steps):
        step = (end - start) / steps
        along = ridge_heading(field, start + step * (number + 0.5), step / abs(step))
        crossed += abs((step * along.conjugate()).imag)
    return crossed * CELL_MM / RIDGE_PERIOD_MM
