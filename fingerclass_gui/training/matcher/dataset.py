"""REWRITE THIS DOCSTRING.

The prints from which the matcher learns, each retaken several times. No flat print is read.

A print as it might have come out another time: stretched, cropped, smudged or dry.

Which minutiae of a finger's views are the same one.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator

from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.prints import Pixels, Print
from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.domain.scale import STANDARD_PPI
from fingerclass_gui.engine.pipeline import analyse
from fingerclass_gui.engine.ridges.grid import Complex, Indices
from fingerclass_gui.formats.images.read import read_images
from fingerclass_gui.matching.alignment import align_one
from fingerclass_gui.matching.template import Template, bare_template
from fingerclass_gui.synthetic.generator import generate
from fingerclass_gui.synthetic.rendering import Plane, blur, smooth_noise
from fingerclass_gui.training.classifier.dataset import CROPS, FULL, PPI, read_label_rows

AUGMENTED_VIEWS = {FULL: 7, CROPS: 2}
MIN_MINUTIAE = 8
DIRECTION_STEP = 4.0  # px along a minutia's direction, to find that direction on the original

WIDTH, HEIGHT = 320, 368  # px: a flat sensor's window

MAX_DISTANCE, MAX_ANGLE = 9.0, 0.5  # px, and radians
MIN_PAIRS, MIN_SUPPORT = 9, 1.6  # between two impressions, to trust how they lie together
SMOOTHING = 3000.0  # of the thin-plate spline, which must not follow one wrong pair
SPLINE_REACH = 55.0  # px from a pair, within which the spline is trusted


@dataclass(eq=False)
class MinutiaeView:
    """`places` and `ways` are those of the template's minutiae on the original print."""

    template: Template
    around: NDArray[np.float16]
    places: Complex
    ways: Complex


# A finger's two impressions, each as the original and then its retakes.
FingerViews = tuple[list[MinutiaeView], list[MinutiaeView]]


def read_fingers(data: Path, seed: int, progress: TrainingProgress) -> list[FingerViews]:
    rows = [(kind, row) for kind in AUGMENTED_VIEWS for row in read_label_rows(data / kind.name)]
    fingers, rng = defaultdict(list), np.random.default_rng(seed)
    for done, (kind, row) in enumerate(rows):
        progress(done / len(rows), "Retaking the prints")
        pixels = read_images(data / kind.name / row["file"], PPI[kind])[0].pixels
        scale = STANDARD_PPI / PPI[kind]
        pixels = np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale), np.uint8)
        if views := views_of(pixels, AUGMENTED_VIEWS[kind], rng):
            fingers[row["finger"]].append(views)
    return [(pair[0], pair[1]) for pair in fingers.values() if len(pair) == 2]


def views_of(pixels: Pixels, retakes: int, rng: np.random.Generator) -> list[MinutiaeView]:
    """The original and its retakes, less those with too few minutiae; none without the first."""
    views = [
        _view(pixels, None),
        *(_view(*simulate_impression(pixels, rng)) for _ in range(retakes)),
    ]
    usable = [view for view in views if len(view.places) >= MIN_MINUTIAE]
    return usable if views[0] in usable else []


def _view(pixels: Pixels, origins: Complex | None) -> MinutiaeView:
    template, around = bare_template(analyse(Print(pixels)))
    places, ways = template.points["place"] + template.head["origin"], template.points["way"]
    if origins is not None:
        ends = np.round([places, places + DIRECTION_STEP * ways])
        places, ahead = origins[ends.imag.astype(int), ends.real.astype(int)]
        ways = np.sign(ahead - places)
    return MinutiaeView(template, around.astype(np.float16), places, ways)


def synthetic_fingers(rng: np.random.Generator, seeds: range) -> list[FingerViews]:
    """Drawn fingers. Those of a class have nearly one flow, as twins do, and other minutiae."""
    fingers = []
    for secondary, seed in product(Secondary, seeds):
        noises = rng.uniform(0, 0.8, 2).tolist()
        one, other = (views_of(generate(secondary, seed, noise=n).pixels, 2, rng) for n in noises)
        # The two originals lie exactly alike, as no two impressions do.
        fingers.append((one, other[1:]))
    return fingers


def simulate_impression(pixels: Pixels, rng: np.random.Generator) -> tuple[Pixels, Complex]:
    """The new image, at 500 ppi like the old, and where on the old each of its pixels lies."""
    y, x = np.indices((HEIGHT, WIDTH), np.float32)
    here = (x - WIDTH / 2) + 1j * (y - HEIGHT / 2)

    def cloud(scale: float) -> Plane:
        return smooth_noise(rng, scale)[:HEIGHT, :WIDTH]

    def somewhat(deviation: float) -> complex:
        return complex(*rng.normal(0, deviation, 2))

    turn = complex(np.exp(rng.normal(0.03, 0.03) + 1j * rng.normal(0, 0.25)))
    middle = complex(*pixels.shape[::-1]) / 2 + somewhat(pixels.shape[0] / 12)
    there = middle + turn * here + somewhat(0.025) * here.conj()
    there += rng.uniform(0, 5) * (cloud(170) + 1j * cloud(170))
    ink = np.asarray(1 - pixels / 255, np.float32)
    relief = ink - blur(ink, 6)
    relief /= np.sqrt(blur(relief * relief, 12)) + 0.02
    relief = np.asarray(cv2.remap(relief, there.real, there.imag, cv2.INTER_LINEAR))

    noise = rng.uniform(0, 1) ** 1.5
    pressure = rng.normal(0, 0.45) + 0.7 * noise * cloud(90)
    rough = noise * (0.6 * cloud(5) + 0.5 * cloud(12)) * np.exp(0.5 * cloud(110))
    cover = 0.5 + 0.5 * np.tanh(1.5 * (relief + pressure + rough - _creases(noise, rng)))
    across, down = rng.uniform(95, 190), rng.uniform(120, 230)
    reach = np.hypot(here.real / across, here.imag / down) + 0.06 * cloud(90)
    inside = cv2.remap(np.ones_like(ink), there.real, there.imag, cv2.INTER_LINEAR)
    grey = 235 - 200 * cover * np.clip(10 * (1 - reach), 0, 1) * inside
    return blur(grey.astype(np.float32), 0.7).astype(np.uint8), there.astype(np.complex64)


def _creases(noise: float, rng: np.random.Generator) -> Plane:
    lines = np.zeros((HEIGHT, WIDTH), np.float32)
    for _ in range(rng.poisson(6 * noise)):
        start = rng.uniform(0, (WIDTH, HEIGHT))
        ends = np.array([start, start + rng.normal(0, (80, 40))], np.int32)
        cv2.polylines(lines, [ends], False, (4,), int(rng.integers(1, 4)))
    return blur(lines, 1.2)


MatedMinutiae = tuple[MinutiaeView, MinutiaeView, Indices, Indices]


def mates_within_impressions(finger: FingerViews) -> Iterator[MatedMinutiae]:
    """Known exactly, since the retakes' distortion is."""
    for views in finger:
        for one, other in combinations(views, 2):
            yield one, other, *_nearest(one, other)


def mates_between_impressions(finger: FingerViews) -> Iterator[MatedMinutiae]:
    """Found by matching the two originals, which must have their descriptors."""
    first, second = finger[0][0], finger[1][0]
    found = align_one(first.template, second.template)
    theirs = np.flatnonzero(found.paired[0])
    if len(theirs) < MIN_PAIRS or found.whole[0, 0] < MIN_SUPPORT:
        return
    guides, targets = second.places[theirs], first.places[found.partners[0, theirs]]
    spline = RBFInterpolator(_columns(guides), targets, smoothing=SMOOTHING)
    for one, other in product(*finger):
        places = spline(_columns(other.places))
        ways = np.sign(spline(_columns(other.places + other.ways)) - places)
        ways *= np.abs(other.places[:, None] - guides).min(axis=1) < SPLINE_REACH
        yield one, other, *_nearest(one, replace(other, places=places, ways=ways))


def _nearest(one: MinutiaeView, other: MinutiaeView) -> tuple[Indices, Indices]:
    apart = np.abs(one.places[:, None] - other.places)
    apart[np.abs(one.ways[:, None] - other.ways) > MAX_ANGLE] = np.inf
    mutual = (apart == apart.min(axis=0)) & (apart == apart.min(axis=1, keepdims=True))
    rows, columns = np.nonzero(mutual & (apart < MAX_DISTANCE))
    return rows, columns


def _columns(places: NDArray[np.complex64]) -> NDArray[np.float32]:
    return np.stack([places.real, places.imag], axis=1)
