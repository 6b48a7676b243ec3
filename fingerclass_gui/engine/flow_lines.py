"""Following the field. Places are on the grid, and a heading is a complex number of length 1."""

import cmath
import math
from collections.abc import Iterator
from itertools import islice

from fingerclass_gui.engine.grid import CELL_MM, Flow, Real, value_at

STEP = 1.5  # cells: short enough to go round the innermost recurve of a whorl
LEAD = 3.0  # cells run straight from a point, since the field has no direction at one
LEAST_DEPTH = 1.5  # cells: a line ends this near to the print's edge
RIDGE_PERIOD_MM = 0.46  # an adult's usual distance from ridge to ridge
COUNTING_STEP = 0.5  # cells: a quarter of a ridge
GLANCING = 20.0  # degrees: a line that meets the ridges at less all but runs along them
TENT_FLANKS = 2.0  # ridges: so many lean on the spine of a tent, and are not counted if glanced
DELTA_GAP = 2.0  # cells: the delta's own ridge, which is not counted


def ridge_heading(field: Flow, place: complex, heading: complex) -> complex:
    """Of the two ways along the ridges at a place, the one nearer to `heading`."""
    rows, columns = field.shape
    x, y = place.real, place.imag
    if not (0 <= x <= columns - 1.001 and 0 <= y <= rows - 1.001):
        x, y = min(max(x, 0.0), columns - 1.001), min(max(y, 0.0), rows - 1.001)
    column, row = int(x), int(y)
    x, y = x - column, y - row
    (a, b), (c, d) = field[row : row + 2, column : column + 2].tolist()
    doubled = (a + (b - a) * x) * (1 - y) + (c + (d - c) * x) * y
    if not doubled:
        return heading
    along = cmath.sqrt(doubled / abs(doubled))
    return along if (along * heading.conjugate()).real >= 0 else -along


def flow_line(
    field: Flow, depth: Real, start: complex, heading: complex, length_mm: float
) -> list[complex]:
    """The line that leaves a point at `heading` and follows the ridges: two places or more."""
    steps = max(0, round((length_mm / CELL_MM - LEAD) / STEP))
    return list(islice(following(field, depth, start, heading), steps + 2))


def following(field: Flow, depth: Real, start: complex, heading: complex) -> Iterator[complex]:
    """That line's places, as far as the print's edge. On a closed ridge they never end."""
    place = start + LEAD * heading
    yield from (start, place)
    while True:
        halfway = place + STEP / 2 * ridge_heading(field, place, heading)
        heading = ridge_heading(field, halfway, heading)
        place += STEP * heading
        if value_at(depth, place) < LEAST_DEPTH:
            return
        yield place


def ridges_crossed(field: Flow, core: complex, delta: complex) -> float:
    """How many ridges of the usual width the straight line cuts. Smudges do not hide any."""
    length = abs(delta - core) - DELTA_GAP
    if length <= 0:
        return 0.0
    heading, steps = (delta - core) / abs(delta - core), math.ceil(length / COUNTING_STEP)
    places = (core + heading * length * (step + 0.5) / steps for step in range(steps))
    sines = [abs((ridge_heading(field, place, heading) / heading).imag) for place in places]
    each = length / steps * CELL_MM / RIDGE_PERIOD_MM
    glanced = each * sum(sine for sine in sines if sine < math.sin(math.radians(GLANCING)))
    return max(0.0, each * sum(sines) - min(glanced, TENT_FLANKS))
