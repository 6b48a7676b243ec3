"""A seeded generator of latents, and of grounds with no print, with the truth about each.

All images here are at 250 ppi, the scale at which the network reads them.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.engine.ridges.enhancement import enhance
from fingerclass_gui.engine.ridges.grid import (
    FlowField,
    Real,
    blur,
    grid_over,
    halved,
    unit_vectors,
    working_image,
)
from fingerclass_gui.engine.ridges.learned import STRIDE
from fingerclass_gui.engine.ridges.masks import depth
from fingerclass_gui.engine.ridges.orientation import smooth_field
from fingerclass_gui.synthetic.rendering import smooth_noise
from fingerclass_gui.training.classifier.dataset import (
    CROPS,
    FULL,
    GENERATED,
    SMALL,
    TrainingPrint,
    sampling_weights,
)
from fingerclass_gui.training.ridge_field.grounds import PRINTING, TEXTURES, log_uniform

SHARES = {FULL: 0.45, SMALL: 0.3, CROPS: 0.2, GENERATED: 0.05}  # of the prints drawn
LAYERS = 60  # drawn for each entry of the grounds' tables, and then turned and scaled at random
BARE_SHARE = 0.2  # of the images: a ground with no print
PLAIN_SHARE = 0.14  # a print on its own card, with little done to it
ZOOM = (0.75, 1.33)
CONTRAST = (0.09, 0.9)  # of the ground's grey, that the ink takes away
TEXTURE_STRENGTH = (0.1, 1.3)  # of the ridges' amplitude
HIDDEN_BELOW = 0.12  # of the light: no ridges show on a broad ground darker than this
CLEAR_FIELD = 0.35  # the length from which a clean print's field is fully trusted
BEND_WEIGHT = 4.0  # cores and deltas are small, and decide the class


@dataclass(frozen=True, eq=False)
class CleanPrint:
    """A print to make latents of. `ink` is its darkness and `ridges` its levelled ridges.

    `truth` has half their size, and holds the field as a unit vector, how far to trust it, and the
    depth in pixels within the foreground.
    """

    ink: Pixels
    ridges: Pixels
    truth: NDArray[np.float16]
    focus: complex
    binary: bool


class MadeLatent(NamedTuple):
    """An image, and for each square of `STRIDE` pixels its field, that field's weight and mask."""

    pixels: Real
    field: FlowField
    weight: Real
    mask: Real


def _clean_print(print_: TrainingPrint) -> CleanPrint:
    """A print of the corpus, whose own field and foreground are taken as the truth."""
    assert print_.image
    grey, flow = working_image(print_.image, grid_over(print_.image)), print_.model_input.flow
    field, inside = smooth_field(flow), 2 * depth((flow != 0).view("u1"))
    unit = unit_vectors(field)
    bent = 1 - np.abs(blur(unit, 3.0))
    trust = np.minimum(blur(np.abs(field), 2.0) / CLEAR_FIELD, 1) ** 2 * (1 + BEND_WEIGHT * bent)
    truth = np.dstack([unit.real, unit.imag, trust, inside]).astype(np.float16)
    darkest, lightest = np.percentile(grey, (1, 97))
    ink = (lightest - halved(grey)) / (lightest - darkest + 1)
    ridges = 0.5 - halved(enhance(grey).ridges) / 3
    ink_bytes, ridge_bytes = ((255 * one.clip(0, 1)).astype(np.uint8) for one in (ink, ridges))
    return CleanPrint(ink_bytes, ridge_bytes, truth, 2 * print_.focus, print_.collection.binary)


class LatentMaker:
    """Makes a random image, `side` pixels square, from one of a corpus's prints or from none."""

    def __init__(
        self, corpus: Sequence[TrainingPrint], rng: Generator, layers: int = LAYERS
    ) -> None:
        self._corpus, self._rng, self._clean = corpus, rng, cache(_clean_print)
        self._chances = np.cumsum(sampling_weights(corpus, SHARES))
        self._printing = [halved(draw(rng)) for draw in PRINTING for _ in range(layers)]
        textures = (
            halved(draw(rng).astype(np.float32)) for draw in TEXTURES for _ in range(layers)
        )
        self._textures = [(one - one.mean()) / (one.std() + 1e-3) for one in textures]
        self._clouds = [halved(smooth_noise(rng, log_uniform(rng, 70, 300))) for _ in range(layers)]
        self._specks = [halved(smooth_noise(rng, rng.uniform(5, 14))) for _ in range(layers)]

    def __call__(self, side: int) -> MadeLatent:
        rng, kind = self._rng, self._rng.random()
        print_ = self._clean(self._corpus[int(np.searchsorted(self._chances[:-1], rng.random()))])
        plain = kind > 1 - PLAIN_SHARE and not print_.binary
        contrast = rng.uniform(0.15, 0.95) if plain else log_uniform(rng, *CONTRAST)
        ink, field, weight, mask = self._impression(print_, side, plain=plain)
        if kind < BARE_SHARE:  # a smear may be left of it
            ink, mask = blur(ink, 3.0) * (rng.random() < 0.3), mask * 0
        light = 1 - contrast * ink
        if not plain:
            ground = self._ground(side, contrast, bare=kind < BARE_SHARE / 2)
            around = blur(ground[::STRIDE, ::STRIDE].copy(), 2.0)
            light, mask = light * ground, mask * np.clip(around / HIDDEN_BELOW - 1, 0, 1)
        return MadeLatent(self._scanned(light, contrast), field, weight * mask, mask)

    def _impression(self, print_: CleanPrint, side: int, *, plain: bool) -> MadeLatent:
        """The ink that a finger leaves, from 0 to 1, in place of pixels."""
        rng = self._rng
        spin = cmath.rect(1 / log_uniform(rng, *ZOOM), rng.uniform(0, math.tau))
        centre = print_.focus + complex(*rng.normal(0, rng.choice([18, 45]), 2))
        levelled = not plain and (print_.binary or rng.random() < 0.4)
        source = print_.ridges if levelled else print_.ink
        ink: Real = _sampled(source, centre, spin, side, cv2.INTER_CUBIC) / np.float32(255)
        truth = print_.truth.astype(np.float32)
        truth = _sampled(truth, (centre - 0.5 - 0.5j) / 2, spin * STRIDE / 2, side // STRIDE)
        field = (truth[..., 0] + 1j * truth[..., 1]).astype(np.complex64)
        field *= (abs(spin) / spin) ** 2
        inside: Real = truth[..., 3]
        if not plain:
            if rng.random() < 0.8:
                inside = np.minimum(inside, self._oval(len(inside), (print_.focus - centre) / spin))
            contact = np.clip(inside / log_uniform(rng, 1.5, 22), 0, 1)
            pressure = np.clip(
                1 + rng.uniform(0, 0.35) * self._any(self._clouds, len(inside)), 0.2, 1.3
            )
            ink = self._worn(ink, levelled) * cv2.resize(contact * pressure, (side, side))
            inside = contact * 8 - 1
        mask = np.asarray(np.clip(inside / 2, 0, 1), np.float32)
        if rng.random() < 0.5:
            return MadeLatent(ink[:, ::-1], field.conj()[:, ::-1], truth[:, ::-1, 2], mask[:, ::-1])
        return MadeLatent(ink, field, truth[..., 2], mask)

    def _oval(self, squares: int, focus: complex) -> Real:
        """How many pixels each square lies inside a ragged oval near the focus."""
        rng, along = self._rng, (np.arange(squares) - (squares - 1) / 2) * STRIDE
        places = along + 1j * along[:, None] - focus - complex(*rng.normal(0, 18, 2))
        places *= cmath.rect(1, rng.uniform(0, math.tau))
        radius = rng.uniform(42, 105)
        reach = np.hypot(places.real, places.imag / rng.uniform(1, 1.5))
        ragged = rng.uniform(0, 10) * self._any(self._clouds, squares)
        return np.asarray(radius - reach + ragged, np.float32)

    def _worn(self, ink: Real, levelled: bool) -> Real:
        """Ridges made thin or thick, broken into dots, and smeared or lost in patches."""
        rng, side = self._rng, len(ink)
        if levelled:
            ink = np.clip(0.5 + (ink - rng.uniform(0.35, 0.68)) * rng.uniform(1.2, 4), 0, 1)
        if rng.random() < 0.45:
            ink = ink * np.clip(
                rng.uniform(0.3, 1) + rng.uniform(0.2, 0.7) * self._any(self._specks, side), 0, 1.4
            )
        if rng.random() < 0.4:
            patches = np.clip(2 * (self._any(self._clouds, side) - rng.uniform(0.6, 1.6)), 0, 1)
            ink = ink + patches * (blur(ink, 2.0) * rng.uniform(0.3, 1.6) - ink)
        return np.asarray(ink, np.float32)

    def _ground(self, side: int, contrast: float, *, bare: bool) -> Real:
        """The share of the light that the ground gives back. A `bare` one is texture alone."""
        rng = self._rng
        light = 1 + rng.uniform(0, 0.08) * self._any(self._clouds, side)
        for _ in range(max(bare, rng.choice([0, 1, 1, 1, 2]))):
            strength = 0.22 * contrast * log_uniform(rng, *TEXTURE_STRENGTH)
            texture = strength * self._any(self._textures, side)
            if rng.random() < 0.3:
                texture *= np.clip(
                    0.5 + log_uniform(rng, 0.5, 20) * self._any(self._clouds, side), 0, 1.5
                )
            light *= 1 - texture.clip(-1, 0.9)
        for _ in range(0 if bare else rng.choice([0, 1, 1, 2, 2, 3])):
            light *= 1 - rng.uniform(0.12, 0.95) * self._any(self._printing, side)
        return np.asarray(light, np.float32)

    def _scanned(self, light: Real, contrast: float) -> Real:
        rng = self._rng
        white = rng.uniform(150, 250) if rng.random() < 0.8 else rng.uniform(70, 270)
        grey = white * np.ascontiguousarray(light)
        if rng.random() < 0.3:
            grey = blur(grey, rng.uniform(0.4, 0.8))
        grey += (
            white
            * contrast
            * log_uniform(rng, 0.004, 0.14)
            * rng.standard_normal(grey.shape, np.float32)
        )
        grey = np.rint(grey).clip(0, 255)
        if rng.random() < 0.25:
            large = cv2.resize(grey.astype(np.uint8), None, None, 2, 2, cv2.INTER_CUBIC)
            quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(35, 90))]
            packed = cv2.imencode(".jpg", large, quality)[1]
            grey = halved(np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE), np.float32))
        return np.asarray(255 - grey if rng.random() < 0.15 else grey, np.float32)

    def _any(self, layers: Sequence[Real], side: int) -> Real:
        """A turned and scaled piece of one of the layers."""
        rng, layer = self._rng, layers[int(self._rng.integers(len(layers)))]
        turn = rng.uniform(0, math.tau) if rng.random() < 0.6 else rng.integers(4) * math.pi / 2
        spin = cmath.rect(rng.uniform(0.75, 1.15), turn)
        centre = complex(*rng.uniform(0.35, 0.65, 2)) * len(layer)
        return _sampled(layer, centre, spin, side, border=cv2.BORDER_REFLECT)


def _sampled(
    image: NDArray[Any],
    centre: complex,
    spin: complex,
    side: int,
    how: int = cv2.INTER_LINEAR,
    border: int = cv2.BORDER_CONSTANT,
) -> NDArray[Any]:
    """A square round a place of the image, where a step to the right is `spin` on the image."""
    corner = centre - spin * (1 + 1j) * (side - 1) / 2
    matrix = np.array([[spin.real, -spin.imag, corner.real], [spin.imag, spin.real, corner.imag]])
    return cv2.warpAffine(image, matrix, (side, side), None, how | cv2.WARP_INVERSE_MAP, border)
