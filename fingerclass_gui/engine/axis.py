"""A core's axis: the flow line that leaves its open end."""

import cmath
import math
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile

from fingerclass_gui.engine.flow_lines import flow_line
from fingerclass_gui.engine.grid import Flow, Real

LENGTH_MM = 12.0  # as far as a loop's delta lies from its core
STEM_TURN = 110.0  # degrees: a loop's axis turns no further on its way out of the print
END_STEPS = 3  # about 1 mm, over which the last heading is taken


@dataclass(frozen=True)
class Axis:
    """Places on the grid. Angles are degrees, anticlockwise on screen.

    `curl` is the furthest that `line` turns from its first heading, either way. `stem` is the part
    of it before it turns back, which tells left from right.
    """

    line: tuple[complex, ...]
    stem: tuple[complex, ...]
    curl: float

    @property
    def opening(self) -> complex:
        return self.stem[1] - self.stem[0]

    @property
    def ending(self) -> complex:
        return self.stem[-1] - self.stem[max(-1 - END_STEPS, -len(self.stem))]

    def beside(self, place: complex) -> tuple[complex, bool]:
        """The stem's nearest place, and whether `place` is right of it with the core on top."""
        before, nearest = min(pairwise(self.stem), key=lambda pair: abs(pair[1] - place))
        return nearest, turn_between(nearest - before, place - nearest) > 0


def trace_axis(field: Flow, depth: Real, core: complex, direction: float) -> Axis:
    """The axis of a core that opens towards `direction` degrees."""
    line = flow_line(field, depth, core, cmath.rect(1, -math.radians(direction)), LENGTH_MM)
    steps = [after - before for before, after in pairwise(line)]
    turns = [abs(t) for t in accumulate(turn_between(a, b) for a, b in pairwise(steps))]
    kept = len(list(takewhile(lambda turn: turn <= STEM_TURN, turns)))
    return Axis(tuple(line), tuple(line[: kept + 2]), max(turns, default=0.0))


def turn_between(first: complex, second: complex) -> float:
    """From one heading on the grid to another, in degrees anticlockwise on screen."""
    return math.degrees(cmath.phase(first * second.conjugate()))
