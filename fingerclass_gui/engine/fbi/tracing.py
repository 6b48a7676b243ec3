"""Tracing a whorl: following the ridge from the left delta until it is level with the right."""

import cmath
import math
from itertools import islice

import numpy as np

from fingerclass_gui.domain.points import Mark
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.fbi.section import clear_at, ink_at
from fingerclass_gui.engine.flow_lines import following
from fingerclass_gui.engine.grid import CELL
from fingerclass_gui.engine.scene import Scene

SAG = math.radians(30)  # a delta's lower arm leaves about this far below the line to the other
MOST_STEPS = 200  # 60 mm: further than round any pattern area
ASIDE = np.arange(-36, 37)  # px outwards from the flow line: four ridges either way
SWAY = 2  # px a step: a crest further aside than this is another ridge's
DROP = 11  # px: the next ridge outwards lies within this
LEAST_INK = 0.1  # of a crest


def ridge_from(scene: Scene, left: Mark, right: Mark) -> list[complex] | None:
    """The ridge as places on the grid, or None if it leaves the print too soon."""
    analysis, start, goal = scene.analysis, scene.place(left), scene.place(right)
    if start == goal:
        return None
    wanted = (goal - start) / abs(goal - start) * cmath.rect(1, SAG)
    arms = (cmath.rect(1, -math.radians(way - scene.frame.turn)) for way in left.directions)
    arm = max(arms, key=lambda arm: (arm / wanted).real, default=wanted)
    places = following(analysis.field, analysis.foreground.depth, start, arm)
    line = [next(places), next(places)]
    for place in islice(places, MOST_STEPS):
        if abs(place - goal) > abs(line[-1] - goal):
            return _on_the_ridges(analysis, line)
        line.append(place)
    return None


def _on_the_ridges(analysis: Analysis, line: list[complex]) -> list[complex]:
    """A flow line moved on to a crest. Where the crest ends it drops to the next one outwards."""
    places = np.array(line, np.complex64)
    ways = np.gradient(places)
    ways /= np.abs(ways) + 1e-9
    beside = places[:, None] + (1j / CELL * ways[:, None] * ASIDE).astype(np.complex64)
    ink = ink_at(analysis, beside, ways[:, None])
    crests = np.zeros(ink.shape, bool)
    crests[:, 1:-1] = ink[:, 1:-1] > np.maximum(np.maximum(ink[:, :-2], ink[:, 2:]), LEAST_INK)
    at, columns, lost = len(ASIDE) // 2, [], True
    for row, clear in zip(crests.tolist(), clear_at(analysis, places).tolist(), strict=True):
        # One step without a crest is a nick in the ridge, and a smudge shows no ending at all.
        reach = DROP if lost else SWAY
        onward = range(max(0, at - SWAY), min(len(row), at + reach + 1))
        crest = next((column for column in onward if row[column]), None)
        if clear and crest is not None:
            at = crest
        lost = clear and crest is None
        columns.append(at)
    return [line[0], *beside[np.arange(len(line)), columns][1:].tolist()]
