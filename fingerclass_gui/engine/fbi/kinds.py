"""The kind of a whorl, asked in the FBI's order: accidental, double loop, then the other two."""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from fingerclass_gui.domain.fbi import Subclass
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.domain.trace import Figure, Shape, Step
from fingerclass_gui.engine.fbi.rules import FORMATIONS, LOOPS, RECURVES, TENT
from fingerclass_gui.engine.fbi.section import PERIOD, section
from fingerclass_gui.engine.flow_measures import between
from fingerclass_gui.engine.grid import CELL
from fingerclass_gui.engine.measures import Measurement
from fingerclass_gui.engine.recurve import AFTER
from fingerclass_gui.engine.scene import Scene
from fingerclass_gui.engine.singular_points import off_axis
from fingerclass_gui.engine.walk import apply

OPEN_END = 45.0  # degrees from a core's direction, within which it opens towards a delta
# Circles have no recurve to stop at, so their cores are placed past the centre, facing outwards.
BACK_TO_BACK = 150.0  # degrees from each core's open end to the other
ONE_CENTRE = 2 * AFTER  # px
GRAZING = math.sin(math.radians(12))  # a line this near to the ridges' way is at their turn
THROUGH_CORE = 1.5 * PERIOD / CELL  # cells: ridges turn too sharply here for the field to show it
SPINE_PLACES = 12  # from core to core: closer together than that, in the longest oval


def kind_of(scene: Scene, deltas: tuple[Mark, ...]) -> tuple[Subclass, tuple[Step, ...]]:
    """For two deltas or more, as displayed."""
    cores = tuple(replace(one, directions=scene.in_flow(one).directions) for one in scene.cores)
    spots = Shape(Figure.SPOTS, tuple(mark.point for mark in cores + deltas))
    steps = [apply(FORMATIONS, Measurement(max(len(cores), len(deltas)), (spots,)))]
    if steps[-1].branch == 0:
        return Subclass.ACCIDENTAL, tuple(steps)
    if len(cores) == 2:
        steps.append(apply(LOOPS, _parting(scene, *cores)))
        if steps[-1].branch == 0:
            facing = [pair for pair in product(cores, deltas) if off_axis(*pair) < OPEN_END]
            if gaps := [between(scene, *pair) for pair in facing]:
                steps.append(apply(TENT, min(gaps, key=lambda gap: gap.value)))
            tented = gaps and steps[-1].branch == 1
            return Subclass.ACCIDENTAL if tented else Subclass.DOUBLE_LOOP, tuple(steps)
    steps.append(apply(RECURVES, _recurves(scene, *deltas)))
    return (Subclass.PLAIN_WHORL, Subclass.CENTRAL_POCKET)[steps[-1].branch], tuple(steps)


def _parting(scene: Scene, a: Mark, b: Mark) -> Measurement:
    """How far apart two cores are across the ridges, in ridges of the usual width.

    A ridge that the line cuts and cuts back again, as in a bent oval, does not part them.
    """
    cut = section(scene.analysis, scene.place(a), scene.place(b))
    across = abs(float(np.sin(np.unwrap(np.angle(cut.slant), period=np.pi)).sum()))
    back_to_back = min(off_axis(a, b), off_axis(b, a)) > BACK_TO_BACK
    ridges = 0.0 if back_to_back and len(cut.places) <= ONE_CENTRE else round(across / PERIOD, 1)
    return Measurement(ridges, (Shape(Figure.LINE, (a.point, b.point), f"{ridges} ridges"),))


def _recurves(scene: Scene, a: Mark, b: Mark) -> Measurement:
    """The ridges that the line cuts twice: on its way into the pattern, and on its way out.

    It is deepest where it grazes a ridge, or passes a core or between two. Past a pocket it only
    ever goes out.
    """
    cut = section(scene.analysis, scene.place(a), scene.place(b))
    turns = np.abs(cut.slant.imag) < GRAZING
    if cores := [scene.place(core) for core in scene.cores]:
        spine = np.linspace(cores[0], cores[-1], SPINE_PLACES)
        distances = np.abs(cut.places[:, None] - spine).min(axis=1)
        turns[distances.argmin()] |= distances.min() < THROUGH_CORE
    depths = np.minimum(cut.across, cut.across[-1] - cut.across) * turns
    ridges = round(float(depths.max()) / PERIOD, 1)
    return Measurement(ridges, (Shape(Figure.LINE, (a.point, b.point), f"{ridges} recurves"),))
