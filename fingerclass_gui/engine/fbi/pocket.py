"""A pocket of one or two ridges, whose second core and delta the smoothed field rubs out."""

import numpy as np

from fingerclass_gui.domain.points import Kind, Mark
from fingerclass_gui.engine.poincare import poincare_index, singularities
from fingerclass_gui.engine.point_fit import describe
from fingerclass_gui.engine.scene import Scene

REACH = 9  # cells from the core: four ridges


def pocket_delta(scene: Scene) -> Mark | None:
    """The delta, as displayed, if each cell's own flow shows it and two cores at the one core."""
    analysis, centre = scene.analysis, scene.place(scene.in_flow(scene.cores[0]))
    left, top = (max(0, round(at) - REACH) for at in (centre.real, centre.imag))
    window = np.s_[top : top + 2 * REACH + 1, left : left + 2 * REACH + 1]
    flow = analysis.flow[window]
    found = singularities(flow, poincare_index(flow, analysis.foreground.mask[window]))
    corner, known = complex(left, top), scene.place(scene.deltas[0])
    near = [one._replace(place=one.place + corner) for one in found]
    near = [one for one in near if abs(one.place - centre) < min(REACH, abs(one.place - known))]
    if sorted(one.sign for one in near) != [-1, 1, 1]:
        return None
    delta, *cores = sorted(near, key=lambda one: one.sign)
    strength, directions = describe(analysis.flow, delta, cores)
    at = analysis.grid.point(delta.place)
    return scene.frame.displayed_mark(Mark(Kind.DELTA, at.x, at.y, directions, strength))
