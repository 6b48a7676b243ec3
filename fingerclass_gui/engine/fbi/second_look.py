"""A second look for a loop's core or delta, where a smudge or a crease hid it or misplaced it."""

import cmath
import math

import cv2
import numpy as np

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.fbi.loop_guess import Known, Prior, guess
from fingerclass_gui.engine.fbi.loop_model import fitted
from fingerclass_gui.engine.fbi.points import FAINT, trust
from fingerclass_gui.engine.grid import Flow, Grid, value_at
from fingerclass_gui.engine.recurve import innermost_recurve
from fingerclass_gui.engine.scene import Scene

COARSER = 2  # cells to a sample
LEAST_SUPPORT = 0.08  # on every side, so that no point is inferred past the ridges' end
LEAST_DEPTH = 7.0  # cells from the edge: three ridges
SHORTEST = 3.5  # samples: a core and a delta closer than this fit any ridges
MOST_ASKEW = math.radians(55)  # from the usual heading between them
SAME_PLACE = 4.0  # cells: a mark this near to the model's point is borne out by it


def inferred_points(scene: Scene, loop: Pattern, marks: dict[Kind, Mark]) -> dict[Kind, Point]:
    """The points, as displayed, to count from where `marks` are missing or faint."""
    wanted = [kind for kind in Kind if kind not in marks or trust(marks[kind]) < FAINT]
    # A second look must not bring back a point that an examiner deleted.
    if not wanted or any(map(scene.lacks, Kind)):
        return {}
    analysis, prior = scene.analysis, Prior(scene.down, loop is Pattern.LEFT_LOOP)
    grid, flow, places = _coarse(analysis)

    def known(kind: Kind) -> Known:
        at = (grid.place(scene.frame.on_image(marks[kind].point)),) if kind in marks else ()
        return Known(at, kind not in wanted)

    def on_cells(place: complex) -> complex:
        return analysis.grid.place(grid.point(place))

    def inside(place: complex) -> bool:
        return value_at(analysis.foreground.depth, on_cells(place)) >= LEAST_DEPTH

    start = guess(flow, places, prior, known(Kind.CORE), known(Kind.DELTA))
    if not start or not all(inside(start[kind is Kind.DELTA]) for kind in wanted):
        return {}
    model = fitted(flow, places, *start)
    span = model.delta - model.core
    if abs(span) < SHORTEST or abs(cmath.phase(span / prior.to_delta)) > MOST_ASKEW:
        return {}
    found = {}
    for kind in wanted:
        at = model.core if kind is Kind.CORE else model.delta
        place = on_cells(at)
        if kind is Kind.CORE:
            opening = -math.degrees(cmath.phase(model.opening))
            place = innermost_recurve(analysis.enhanced, place, opening)
        if kind in marks and abs(place - scene.place(marks[kind])) < SAME_PLACE:
            continue
        if model.support(at) < LEAST_SUPPORT or not inside(at):
            return {}
        (found[kind],) = scene.shown([place])
    return found


def _coarse(analysis: Analysis) -> tuple[Grid, Flow, Flow]:
    """A coarser grid, the flow on it, and its places."""
    cells = analysis.grid
    columns, rows = (max(2, side // COARSER) for side in (cells.columns, cells.rows))
    channels = analysis.flow.view(np.float32).reshape(*analysis.flow.shape, 2)
    flow = cv2.resize(channels, (columns, rows)).view(np.complex64)[..., 0]
    places = np.add(np.arange(columns), 1j * np.arange(rows)[:, None], dtype=np.complex64)
    return Grid(cells.width, cells.height, columns, rows), flow, places
