"""The prints from which the matcher learns, each retaken several times. No flat print is read."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.prints import Pixels, Print
from fingerclass_gui.domain.scale import STANDARD_PPI
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.formats.reading import read_file
from fingerclass_gui.search.minutiae import Places
from fingerclass_gui.search.template import Template, undescribed
from fingerclass_gui.training.learning.corpus import CROPS, FULL, PPI, rows_of
from fingerclass_gui.training.learning.lessons import Progress
from fingerclass_gui.training.matching.retaking import retake

RETAKES = {FULL: 7, CROPS: 2}
LEAST_MINUTIAE = 8
STEP = 4.0  # px along a minutia's direction, to find that direction on the original


@dataclass(eq=False)
class View:
    """`places` and `ways` are those of the template's minutiae on the original print."""

    template: Template
    around: NDArray[np.float16]
    places: Places
    ways: Places


# A finger's two impressions, each as the original and then its retakes.
Finger = tuple[list[View], list[View]]


def read_fingers(data: Path, rng: np.random.Generator, progress: Progress) -> list[Finger]:
    rows = [(kind, row) for kind in RETAKES for row in rows_of(data / kind.name)]
    fingers = defaultdict(list)
    for done, (kind, row) in enumerate(rows):
        progress(done / len(rows), "Retaking the prints")
        pixels = read_file(data / kind.name / row["file"], PPI[kind])[0].pixels
        scale = STANDARD_PPI / PPI[kind]
        pixels = np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale), np.uint8)
        views = list(_views(pixels, RETAKES[kind], rng))
        if len(views[0].places) >= LEAST_MINUTIAE:
            fingers[row["finger"]].append([v for v in views if len(v.places) >= LEAST_MINUTIAE])
    return [(pair[0], pair[1]) for pair in fingers.values() if len(pair) == 2]


def _views(pixels: Pixels, retakes: int, rng: np.random.Generator) -> Iterator[View]:
    yield _view(pixels, None)
    for _ in range(retakes):
        yield _view(*retake(pixels, rng))


def _view(pixels: Pixels, origins: Places | None) -> View:
    template, around = undescribed(analyse(Print(pixels)))
    places, ways = template.points["place"] + template.head["origin"], template.points["way"]
    if origins is not None:
        ends = np.round([places, places + STEP * ways])
        places, ahead = origins[ends.imag.astype(int), ends.real.astype(int)]
        ways = np.sign(ahead - places)
    return View(template, around.astype(np.float16), places, ways)
