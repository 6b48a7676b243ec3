"""The prints from which the matcher learns, each retaken several times. No flat print is read."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.prints import Pixels, Print
from fingerclass_gui.domain.scale import STANDARD_PPI
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.formats.reading import read_file
from fingerclass_gui.search.minutiae import Places
from fingerclass_gui.search.template import Template, undescribed
from fingerclass_gui.training.generator import generate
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


def read_fingers(data: Path, seed: int, progress: Progress) -> list[Finger]:
    rows = [(kind, row) for kind in RETAKES for row in rows_of(data / kind.name)]
    fingers, rng = defaultdict(list), np.random.default_rng(seed)
    for done, (kind, row) in enumerate(rows):
        progress(done / len(rows), "Retaking the prints")
        pixels = read_file(data / kind.name / row["file"], PPI[kind])[0].pixels
        scale = STANDARD_PPI / PPI[kind]
        pixels = np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale), np.uint8)
        if views := views_of(pixels, RETAKES[kind], rng):
            fingers[row["finger"]].append(views)
    return [(pair[0], pair[1]) for pair in fingers.values() if len(pair) == 2]


def views_of(pixels: Pixels, retakes: int, rng: np.random.Generator) -> list[View]:
    """The original and its retakes, less those with too few minutiae; none without the first."""
    views = [_view(pixels, None), *(_view(*retake(pixels, rng)) for _ in range(retakes))]
    usable = [view for view in views if len(view.places) >= LEAST_MINUTIAE]
    return usable if views[0] in usable else []


def _view(pixels: Pixels, origins: Places | None) -> View:
    template, around = undescribed(analyse(Print(pixels)))
    places, ways = template.points["place"] + template.head["origin"], template.points["way"]
    if origins is not None:
        ends = np.round([places, places + STEP * ways])
        places, ahead = origins[ends.imag.astype(int), ends.real.astype(int)]
        ways = np.sign(ahead - places)
    return View(template, around.astype(np.float16), places, ways)


def look_alikes(rng: np.random.Generator, seeds: range) -> list[Finger]:
    """Drawn fingers. Those of a class have nearly one flow, as twins do, and other minutiae."""
    fingers = []
    for secondary, seed in product(Secondary, seeds):
        noises = rng.uniform(0, 0.8, 2).tolist()
        one, other = (views_of(generate(secondary, seed, noise=n).pixels, 2, rng) for n in noises)
        # The two originals lie exactly alike, as no two impressions do.
        fingers.append((one, other[1:]))
    return fingers
