"""What the matcher learns from: views of rolled prints, and which of their minutiae are the same.

A view is a print as it was taken, or a simulated impression of it. No flat print is read.
Positions are complex, x + yj in px at 500 ppi, and directions are complex of length 1.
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
from fingerclass_gui.synthetic.rendering import Plane, blur, smooth_noise
from fingerclass_gui.training.classifier.dataset import CROPS, FULL, PPI, read_label_rows
from fingerclass_gui.training.generator import generate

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
    """A view's template, with its minutiae's `positions` and `directions` on the original print.

    `patches` are the descriptor's input, shaped [minutia, sample, channel].
    """

    template: Template
    patches: NDArray[np.float16]
    positions: Complex
    directions: Complex


# A finger's two impressions, each as the original and then its simulated views.
FingerViews = tuple[list[MinutiaeView], list[MinutiaeView]]
# Two views of a finger, and the indices in each of the minutiae that they share.
MatedMinutiae = tuple[MinutiaeView, MinutiaeView, Indices, Indices]


def read_fingers(data: Path, seed: int, progress: TrainingProgress) -> list[FingerViews]:
    """The views of each finger in the data folder that has two usable impressions."""
    rows = [
        (source, row) for source in AUGMENTED_VIEWS for row in read_label_rows(data / source.name)
    ]
    fingers, rng = defaultdict(list), np.random.default_rng(seed)
    for done, (source, row) in enumerate(rows):
        progress(done / len(rows), "Retaking the prints")
        pixels = read_images(data / source.name / row["file"], PPI[source])[0].pixels
        scale = STANDARD_PPI / PPI[source]
        pixels = np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale), np.uint8)
        if views := views_of(pixels, AUGMENTED_VIEWS[source], rng):
            fingers[row["finger"]].append(views)
    return [(pair[0], pair[1]) for pair in fingers.values() if len(pair) == 2]


def views_of(pixels: Pixels, count: int, rng: np.random.Generator) -> list[MinutiaeView]:
    """The original and `count` simulated views, less any with too few minutiae.

    If the original has too few, there are none.
    """
    views = [_view(pixels, None)]
    views += [_view(*simulate_impression(pixels, rng)) for _ in range(count)]
    usable = [view for view in views if len(view.positions) >= MIN_MINUTIAE]
    return usable if views[0] in usable else []


def _view(pixels: Pixels, origins: Complex | None) -> MinutiaeView:
    template, patches = bare_template(analyse(Print(pixels)))
    positions = template.points["position"] + template.head["origin"]
    directions = template.points["direction"]
    if origins is not None:
        ends = np.round([positions, positions + DIRECTION_STEP * directions])
        positions, ahead = origins[ends.imag.astype(int), ends.real.astype(int)]
        directions = np.sign(ahead - positions)
    return MinutiaeView(template, patches.astype(np.float16), positions, directions)


def synthetic_fingers(rng: np.random.Generator, seeds: range) -> list[FingerViews]:
    """Generated fingers. Those of a class have nearly one flow, as twins do, and other minutiae."""
    fingers = []
    for secondary, seed in product(Secondary, seeds):
        noises = rng.uniform(0, 0.8, 2).tolist()
        one, other = (views_of(generate(secondary, seed, noise=n).pixels, 2, rng) for n in noises)
        # The two originals lie exactly alike, as no two impressions do.
        fingers.append((one, other[1:]))
    return fingers


def simulate_impression(pixels: Pixels, rng: np.random.Generator) -> tuple[Pixels, Complex]:
    """A print as it might have come out another time: stretched, cropped, smudged or dry.

    Returns the new image, and the position on the old one of each of its pixels.
    """
    y, x = np.indices((HEIGHT, WIDTH), np.float32)
    offsets = (x - WIDTH / 2) + 1j * (y - HEIGHT / 2)

    def blotches(scale: float) -> Plane:
        return smooth_noise(rng, scale)[:HEIGHT, :WIDTH]

    def jitter(deviation: float) -> complex:
        return complex(*rng.normal(0, deviation, 2))

    turn = complex(np.exp(rng.normal(0.03, 0.03) + 1j * rng.normal(0, 0.25)))
    middle = complex(*pixels.shape[::-1]) / 2 + jitter(pixels.shape[0] / 12)
    origins = middle + turn * offsets + jitter(0.025) * offsets.conj()
    origins += rng.uniform(0, 5) * (blotches(170) + 1j * blotches(170))
    ink = np.asarray(1 - pixels / 255, np.float32)
    relief = ink - blur(ink, 6)
    relief /= np.sqrt(blur(relief * relief, 12)) + 0.02
    relief = np.asarray(cv2.remap(relief, origins.real, origins.imag, cv2.INTER_LINEAR))

    noise = rng.uniform(0, 1) ** 1.5
    pressure = rng.normal(0, 0.45) + 0.7 * noise * blotches(90)
    rough = noise * (0.6 * blotches(5) + 0.5 * blotches(12)) * np.exp(0.5 * blotches(110))
    cover = 0.5 + 0.5 * np.tanh(1.5 * (relief + pressure + rough - _creases(noise, rng)))
    across, down = rng.uniform(95, 190), rng.uniform(120, 230)
    reach = np.hypot(offsets.real / across, offsets.imag / down) + 0.06 * blotches(90)
    inside = cv2.remap(np.ones_like(ink), origins.real, origins.imag, cv2.INTER_LINEAR)
    grey = 235 - 200 * cover * np.clip(10 * (1 - reach), 0, 1) * inside
    return blur(grey.astype(np.float32), 0.7).astype(np.uint8), origins.astype(np.complex64)


def _creases(noise: float, rng: np.random.Generator) -> Plane:
    lines = np.zeros((HEIGHT, WIDTH), np.float32)
    for _ in range(rng.poisson(6 * noise)):
        start = rng.uniform(0, (WIDTH, HEIGHT))
        ends = np.array([start, start + rng.normal(0, (80, 40))], np.int32)
        cv2.polylines(lines, [ends], False, (4,), int(rng.integers(1, 4)))
    return blur(lines, 1.2)


def mates_within_impressions(finger: FingerViews) -> Iterator[MatedMinutiae]:
    """The mates among the views of each impression, known exactly from their distortions."""
    for views in finger:
        for one, other in combinations(views, 2):
            yield one, other, *_nearest(one, other)


def mates_between_impressions(finger: FingerViews) -> Iterator[MatedMinutiae]:
    """The mates across two impressions, found by matching the originals. Needs descriptors."""
    first, second = finger[0][0], finger[1][0]
    found = align_one(first.template, second.template)
    paired = np.flatnonzero(found.paired[0])
    if len(paired) < MIN_PAIRS or found.features["whole"][0, 0] < MIN_SUPPORT:
        return
    guides, targets = second.positions[paired], first.positions[found.partners[0, paired]]
    spline = RBFInterpolator(_columns(guides), targets, smoothing=SMOOTHING)
    for one, other in product(*finger):
        positions = spline(_columns(other.positions))
        directions = np.sign(spline(_columns(other.positions + other.directions)) - positions)
        directions *= np.abs(other.positions[:, None] - guides).min(axis=1) < SPLINE_REACH
        yield one, other, *_nearest(one, replace(other, positions=positions, directions=directions))


def _nearest(one: MinutiaeView, other: MinutiaeView) -> tuple[Indices, Indices]:
    apart = np.abs(one.positions[:, None] - other.positions)
    apart[np.abs(one.directions[:, None] - other.directions) > MAX_ANGLE] = np.inf
    mutual = (apart == apart.min(axis=0)) & (apart == apart.min(axis=1, keepdims=True))
    rows, columns = np.nonzero(mutual & (apart < MAX_DISTANCE))
    return rows, columns


def _columns(positions: NDArray[np.complex64]) -> NDArray[np.float32]:
    return np.stack([positions.real, positions.imag], axis=1)
