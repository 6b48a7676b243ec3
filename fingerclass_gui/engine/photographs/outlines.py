"""Finding outlines shaped like a fingertip: a round end between two nearly parallel sides.

A Hough transform over an image pyramid proposes round ends, and each is fitted to the edges. Places
and directions are complex numbers, x + iy.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.engine.ridges.grid import Complex, Real, blur

FINEST_SIDE = 320  # px: the pyramid's first level, on which a finger may be 20 px wide
RADII = (10.0, 12.0, 14.3, 17.0)  # px: one octave, at which ridges are too fine to show
MIN_RADIUS = 35  # px of the image: a narrower finger shows no ridges
DARK = 12  # grey levels added before the logarithm, so that noise in black is no edge
EDGE_FLOOR = 0.008  # in log brightness per px: fainter edges count for less
EDGE_CEILING = 0.1  # stronger edges count for no more, so that they do not drown their neighbours
SURROUND = 0.7  # the share of the surrounding gradients that an edge must stand out from
HUE_GAIN = 1.5  # shading and the grain of wood change brightness, and an edge often changes hue too
MIN_ROUND = 0.08  # of a whole ring's votes
CANDIDATES = 16  # round ends that are fitted on each level
DIRECTIONS = 24
SIDE_LENGTH = 2.0  # radii below the middle of the tip: about to the first joint
CROSSING = 0.05  # the most that an edge across the outline counts against it, as clutter has many
MIN_IN_VIEW = np.array([1, 0.3, 0.3])  # of the tip, and of each side: less lowers the support

# An outline as a row of numbers: x, y, log radius, direction, length and taper.
_SPREAD = np.array([2.5, 2.5, 0.12, 0.14, 0.15, 0.04])  # of the first round of the fit
_LOWEST = np.array([-np.inf, -np.inf, 2.0, -np.inf, 0.8, -0.03])
_HIGHEST = np.array([np.inf, np.inf, 3.2, np.inf, 1.6, 0.14])
_ROUNDS, _TRIES = (1, 0.7, 0.45, 0.3, 0.15), 64
_POINTS = 16  # on the tip, and on each side


class FingerOutline(NamedTuple):
    """Half an ellipse about `centre`, which reaches `length` radii towards the unit vector `up`.

    The sides part by `taper` radii for each radius down. `radius` is half the width, in pixels.
    `support` says how well the edges bear out its weakest part: a perfect edge gives about 0.6.
    """

    centre: complex
    radius: float
    up: complex
    length: float
    taper: float
    support: float

    def place(self, right: Any, down: Any) -> Any:
        """Where on the image it is so many radii from the centre, as the finger stands upright."""
        return self.centre + (1j * right - down) * self.up * self.radius


def finger_outlines(image: Pixels, min_support: float) -> list[FingerOutline]:
    """The outlines in a grey or RGB image, the best first. Of rival fits, only the best is kept."""
    found: list[FingerOutline] = []
    for level, step in _pyramid(image):
        edges = _edges(level)
        if len(starts := _round_ends(edges)):
            rows, supports = _fitted(edges, starts)
            for (x, y, size, angle, length, taper), support in zip(
                rows.tolist(), supports, strict=True
            ):
                centre, up = complex(x + 0.5, y + 0.5) * step - (0.5 + 0.5j), np.exp(1j * angle)
                radius = float(np.exp(size)) * step
                found.append(
                    FingerOutline(centre, radius, complex(up), length, taper, float(support))
                )
    kept: list[FingerOutline] = []
    for outline in sorted(found, key=lambda one: -one.support):
        if outline.support >= min_support and not any(_are_rivals(outline, one) for one in kept):
            kept.append(outline)
    return kept


def log_brightness(pixels: NDArray[Any]) -> Real:
    """Levels in which a change of lighting, or of skin tone, changes no difference."""
    return np.asarray(np.log(pixels + np.float32(DARK)), np.float32)


def _are_rivals(one: FingerOutline, other: FingerOutline) -> bool:
    """Whether they have much the same tip, width and direction."""
    narrow, wide = sorted((one.radius, other.radius))
    gap = abs(one.place(0, -one.length) - other.place(0, -other.length))
    return bool(wide < 1.4 * narrow and gap < 0.6 * wide and abs(one.up - other.up) < 0.5)


def _pyramid(image: Pixels) -> Iterator[tuple[Pixels, int]]:
    """Ever smaller copies, each with the image's pixels to one of its own."""
    step = factor = max(round(max(image.shape) / FINEST_SIDE), round(MIN_RADIUS / RADII[0]))
    while min(image.shape[:2]) >= factor * 2 * RADII[0]:
        how = cv2.INTER_AREA
        image = np.asarray(cv2.resize(image, None, fx=1 / factor, fy=1 / factor, interpolation=how))
        yield image, step
        step, factor = 2 * step, 2


def _edges(level: Pixels) -> Complex:
    """Each pixel's gradient at twice its angle: under 1 long, and short on shading and texture."""
    smooth = np.atleast_3d(cv2.GaussianBlur(log_brightness(level), (5, 5), 0.7))
    smooth += HUE_GAIN * (smooth - smooth.mean(axis=2, keepdims=True))
    down, across = np.gradient(smooth, axis=(0, 1))
    doubled = ((across + 1j * down) ** 2).mean(axis=2).astype(np.complex64)
    energy = np.abs(doubled)
    capped = np.minimum(energy, EDGE_CEILING**2)
    standing_out = np.maximum(capped - SURROUND * blur(capped, 2.5), 0) / (capped + EDGE_FLOOR**2)
    return blur(doubled * (standing_out / (energy + 1e-9)), 0.8)


def _round_ends(edges: Complex) -> NDArray[np.float64]:
    """The x, y and log radius of the circles that most edges lie along."""
    real, imaginary = np.ascontiguousarray(edges.real), np.ascontiguousarray(edges.imag)
    votes = np.array(
        [
            cv2.filter2D(real, -1, ring.real, borderType=cv2.BORDER_CONSTANT)
            + cv2.filter2D(imaginary, -1, ring.imag, borderType=cv2.BORDER_CONSTANT)
            for ring in map(_ring, RADII)
        ]
    )
    best = votes.max(axis=0)
    y, x = np.nonzero((best > MIN_ROUND) & (best == cv2.dilate(best, np.ones((7, 7), np.uint8))))
    ranked = np.argsort(-best[y, x])[:CANDIDATES]
    y, x = y[ranked], x[ranked]
    return np.column_stack([x, y, np.log(RADII)[votes[:, y, x].argmax(axis=0)]])


@cache
def _ring(radius: float) -> NDArray[np.complex128]:
    offsets = np.arange(-round(radius) - 2, round(radius) + 3)
    places = offsets + 1j * offsets[:, None]
    weights = np.exp(-((np.abs(places) - radius) ** 2) / 2)
    return np.asarray(weights / weights.sum() * np.exp(2j * np.angle(places)))


def _fitted(edges: Complex, starts: NDArray[np.float64]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The best outline near each round end, by a search that narrows, and its weakest part."""
    count = np.arange(len(starts))
    tried = np.zeros((len(starts), DIRECTIONS, len(_SPREAD)))
    tried[..., :3], tried[..., 4:] = starts[:, None], (1.1, 0.03)
    tried[..., 3] = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
    rng = np.random.default_rng(0)
    for share in (*_ROUNDS, 0):
        parts = _supports(edges, tried)
        chosen = (parts.mean(axis=-1) + parts.min(axis=-1) / 2).argmax(axis=1)
        best, weakest = tried[count, chosen], parts[count, chosen].min(axis=-1)
        steps = rng.normal(0, share * _SPREAD / 2, (_TRIES, len(_SPREAD)))
        steps[0] = 0
        tried = np.clip(best[:, None] + steps, _LOWEST, _HIGHEST)
    return best, weakest


def _supports(edges: Complex, rows: NDArray[np.float64]) -> NDArray[Any]:
    """How well the edges follow each outline's tip, left side and right side."""
    x, y, size, angle, length, taper = np.moveaxis(rows.astype(np.float32), -1, 0)[..., None]
    along = (np.arange(_POINTS, dtype=np.float32) + 0.5) / _POINTS
    sin, cos = np.sin(np.pi * along), np.cos(np.pi * along)
    # The finger points along the real axis here.
    side = -SIDE_LENGTH * along + 1j * (1 + taper * SIDE_LENGTH * along)
    outwards = np.broadcast_to(taper + 1j, side.shape)
    places = np.stack([length * sin + 1j * cos, side, side.conj()], axis=-2)
    normals = np.stack([sin + 1j * length * cos, outwards, outwards.conj()], axis=-2)
    up = np.exp(1j * angle)[..., None]
    places = places * up * np.exp(size)[..., None] + (x + 1j * y)[..., None]
    column, row = np.rint(places.real).astype(int), np.rint(places.imag).astype(int)
    height, width = edges.shape
    seen = (column >= 0) & (column < width) & (row >= 0) & (row < height)
    doubled = (normals * up).conj() ** 2
    agreeing = (edges[row * seen, column * seen] * doubled).real / np.abs(doubled) * seen
    agreeing = np.maximum(agreeing, -CROSSING)
    return np.asarray(agreeing.sum(axis=-1) / np.maximum(seen.sum(axis=-1), MIN_IN_VIEW * _POINTS))
