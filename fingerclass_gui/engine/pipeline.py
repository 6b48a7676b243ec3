"""REWRITE THIS DOCSTRING.

From an analysis to a verdict, by any method.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from fingerclass_gui.domain.points import Mark, Point
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Method, Settings
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.fbi.details import agreeing_with_count, details_of
from fingerclass_gui.engine.methods import by_method
from fingerclass_gui.engine.points.detection import detect_points
from fingerclass_gui.engine.ridges.enhancement import enhance
from fingerclass_gui.engine.ridges.grid import Grid, grid_over, working_image
from fingerclass_gui.engine.ridges.orientation import local_flow
from fingerclass_gui.engine.ridges.segmentation import Foreground, segment
from fingerclass_gui.engine.rules.doubts import with_quality_doubts
from fingerclass_gui.engine.rules.landmarks import landmarks_of


def analyse(print_: Print) -> Analysis:
    """Run every image stage on a print."""
    grid = grid_over(print_)
    enhanced = enhance(working_image(print_, grid))
    flow = local_flow(enhanced.ridges)
    coherence = np.abs(flow)
    foreground = segment(enhanced, flow)
    field, index, marks = detect_points(enhanced, flow, foreground, grid)
    flow = flow * (enhanced.purity * foreground.mask)
    tfcp = _foreground_centre(foreground, grid)
    return Analysis(
        print_, grid, enhanced.ridges, foreground, coherence, flow, field, index, marks, tfcp
    )


def _foreground_centre(foreground: Foreground, grid: Grid) -> Point | None:
    moments = cv2.moments(foreground.mask, binaryImage=True)
    if not moments["m00"]:
        return None
    return grid.point(complex(moments["m10"], moments["m01"]) / moments["m00"])


def decide(
    analysis: Analysis,
    settings: Settings | None = None,
    *,
    marks: Iterable[Mark] | None = None,
    turn: float = 0.0,
    crossings: Iterable[Point] | None = None,
    line: Sequence[Point] = (),
) -> Verdict:
    """Classify an analysed print.

    `marks`, given on the unturned image, replace the detected ones. `turn` turns the print
    anticlockwise, in degrees; the verdict's coordinates are those of the turned image.
    `crossings`, also on the unturned image, replace those of a loop's ridge count, and `line`
    then has the two ends that they lie between, the delta's first.
    """
    settings = settings or Settings()
    scene = landmarks_of(analysis, analysis.marks if marks is None else marks, turn)
    verdict = by_method(scene, settings)
    verdict = replace(verdict, details=details_of(verdict, scene, crossings, line))
    if (scene.edited or crossings is not None) and settings.method is not Method.PUBLISHED:
        verdict = agreeing_with_count(verdict, scene)
    return with_quality_doubts(verdict, scene)


def classify(print_: Print, settings: Settings | None = None) -> Verdict:
    """Analyse a print and decide its class."""
    if settings and settings.ppi:
        print_ = replace(print_, ppi=settings.ppi)
    return decide(analyse(print_), settings)
