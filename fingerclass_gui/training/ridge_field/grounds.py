"""Grounds that a latent may lie on: printing, which is sparse and dark, and dense textures.

Each function draws one layer at 500 ppi, `SIZE` pixels square. Lengths are pixels. Many have lines
as far apart as ridges are, on purpose.
"""

import string
from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from fingerclass_gui.synthetic.rendering import SIZE, Plane, blur, smooth_noise

Layer = Callable[[Generator], Plane]
FONTS = ("DejaVuS*[!y].ttf", "STIXGeneral*.ttf", "cm[rbst][s0-9t]*.ttf")  # among matplotlib's
ALPHABETS = (
    string.ascii_uppercase,
    *["eeettaaooiinnsshhrrdlcumwfgypbvk"] * 3,
    string.digits + "-./:",
)
_Y, _X = np.indices((SIZE, SIZE), np.float32)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    """A number whose logarithm is spread evenly."""
    return float(low * (high / low) ** rng.random())


def _text(rng: Generator) -> Plane:
    size = log_uniform(rng, 12, 110)
    font = ImageFont.truetype(_fonts()[rng.integers(len(_fonts()))], size)
    page, alphabet = Image.new("L", (SIZE, SIZE)), list(ALPHABETS[rng.integers(len(ALPHABETS))])
    for y in np.arange(-size * rng.random(), SIZE, size * log_uniform(rng, 0.95, 2.6)):
        count = int(rng.uniform(0.3, 0.7) * SIZE / size) + 1
        words = ("".join(rng.choice(alphabet, rng.integers(1, 10))) for _ in range(count))
        ImageDraw.Draw(page).text((-size * rng.random(), y), " ".join(words), 255, font)
    return np.asarray(np.asarray(page) / 255, np.float32)


@cache
def _fonts() -> list[Path]:
    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    return sorted(path for pattern in FONTS for path in folder.glob(pattern))


def _rules(rng: Generator) -> Plane:
    """Ruled or squared paper, or a form's boxes."""
    pitch, width = log_uniform(rng, 18, 220), rng.uniform(1, 6)
    ink = _lines(_Y, pitch, width)
    if rng.random() < 0.55:
        ink = np.maximum(ink, _lines(_X, pitch * rng.choice([1, 1, 1, 2.7]), width))
    return ink


def _ruler(rng: Generator) -> Plane:
    pitch, length, top = rng.choice([9.84, 15.6, 19.7, 19.7]), rng.uniform(25, 90), SIZE / 3
    reach = length * (1 + 0.7 * (np.rint(_X / pitch) % 5 == 0))
    ticks = _lines(_X, pitch, rng.uniform(1.5, 0.45 * pitch)) * (top < _Y) * (top + reach > _Y)
    edge = np.abs(_Y - top) < rng.uniform(0, 4)
    return np.asarray(np.maximum(ticks, edge), np.float32)


def _bar_code(rng: Generator) -> Plane:
    bars = np.repeat(rng.random(SIZE) < 0.5, rng.integers(3, 8))[:SIZE]
    return np.asarray(bars * (np.abs(_Y - SIZE / 2) < rng.uniform(50, 200)), np.float32)


def _strokes(rng: Generator) -> Plane:
    """Handwriting's loops, or a marker's sweeps."""
    along, width = np.linspace(0, 1, 400), int(log_uniform(rng, 2, 30))
    curves = []
    for _ in range(rng.integers(1, 3 if width > 10 else 9)):
        turns = rng.uniform(1, 14 if width < 10 else 2, 4) * rng.choice([-1, 1], 4)
        loops = np.exp(2j * np.pi * (turns * along[:, None] + rng.random(4)))
        drift = complex(*rng.normal(0, 260, 2)) * (along - 0.5)
        curves.append(_anywhere(rng) + drift + loops @ (rng.uniform(30, 170, 4) / abs(turns)))
    return _drawn(curves, width)


def _blots(rng: Generator) -> Plane:
    """Stains, or the edges of pictures and labels."""
    level = smooth_noise(rng, log_uniform(rng, 25, 300))
    if rng.random() < 0.4:
        level = 3 - np.maximum(abs(_X - rng.uniform(0, SIZE)), abs(_Y - rng.uniform(0, SIZE))) / 70
    return np.clip((level - rng.uniform(0.3, 1.6)) * log_uniform(rng, 1, 60), 0, 1)


def _guilloche(rng: Generator) -> Plane:
    """A banknote's families of fine curves: waves or a rosette, often two that cross."""
    ink = np.zeros((SIZE, SIZE), np.float32)
    pitch, places = log_uniform(rng, 6, 26), _X + 1j * _Y - _anywhere(rng)
    rosette, petals, length = rng.random() < 0.45, rng.integers(3, 24), rng.uniform(12, 90)
    along, across = (petals * np.angle(places), abs(places)) if rosette else (_X / length, _Y)
    swing = rng.uniform(0, 35) * (np.minimum(across / 200, 1) if rosette else 1)
    for phase in rng.uniform(0, 7, rng.choice([1, 1, 2, 2, 3])):
        level = across + swing * np.sin(along + phase + across * rng.normal(0, 0.006))
        ink = np.maximum(ink, _lines(level, pitch, rng.uniform(1.2, 0.45 * pitch)))
    return ink


def _hatching(rng: Generator) -> Plane:
    """Straight lines, as on a cheque, laid paper or a scanner's banding."""
    pitch = log_uniform(rng, 5, 24)
    level = _Y + rng.uniform(0, 0.6) * smooth_noise(rng, log_uniform(rng, 10, 200))
    return _lines(level, pitch, pitch * rng.uniform(0.15, 0.6))


def _halftone(rng: Generator) -> Plane:
    step = 2 * np.pi / log_uniform(rng, 4, 18)
    tone = rng.uniform(-1, 1) + rng.uniform(0, 0.9) * smooth_noise(rng, log_uniform(rng, 40, 300))
    return np.asarray(np.clip(2 * (np.cos(step * _X) + np.cos(step * _Y) + tone), 0, 1))


def _weave(rng: Generator) -> Plane:
    step, slack = 2 * np.pi / log_uniform(rng, 6, 30), rng.uniform(0.2, 3)
    x, y = (step * (axis + slack * smooth_noise(rng, 70)) for axis in (_X, _Y))
    y *= rng.choice([1, rng.uniform(0.6, 1.5)])
    threads = np.cos(x) + rng.uniform(0.3, 1) * np.cos(y)
    crossing = np.cos(x / 2) * np.cos(y / 2) if rng.random() < 0.6 else np.cos((x + y) / 2)
    return np.asarray(threads + rng.uniform(0, 2.5) * crossing + rng.random() * _brushed(rng))


def _brushed(rng: Generator) -> Plane:
    """Streaks, as on brushed metal or in wood, which may bend round knots."""
    cells = round(SIZE / log_uniform(rng, 1.2, 7)), round(SIZE / log_uniform(rng, 12, 250))
    streaks = cv2.resize(rng.standard_normal(cells, np.float32), (SIZE, SIZE), None, 0, 0, 2)
    bend = rng.choice([0, 1]) * rng.uniform(0, 40) * smooth_noise(rng, rng.uniform(150, 500))
    y = (_Y + bend).astype(np.float32)
    return np.asarray(cv2.remap(streaks, _X, y, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT))


def _wood(rng: Generator) -> Plane:
    """Growth rings: uneven in width, and each darkest at one side."""
    places = _X / rng.uniform(1.5, 12) + 1j * _Y - _anywhere(rng)
    radius = np.abs(places) + rng.uniform(2, 14) * smooth_noise(rng, rng.uniform(120, 400))
    rings = np.cumsum(log_uniform(rng, 8, 40) * rng.lognormal(0, rng.uniform(0.25, 0.6), 200)) - 60
    level = (np.interp(radius, rings, np.arange(len(rings))) % 1) ** rng.uniform(0.7, 3)
    return np.asarray(level + rng.uniform(0, 0.25) * _brushed(rng), np.float32)


def _fibres(rng: Generator) -> Plane:
    """Paper's fibres, scratches, or the marks of a powder brush."""
    along, spread = np.linspace(-1, 1, 8), log_uniform(rng, 0.15, 5)
    length = log_uniform(rng, 8, 120)

    def some() -> Plane:
        count = int(log_uniform(rng, 3000, 40000) / length)
        reach = length * rng.uniform(0.4, 1.4, count) * np.exp(1j * rng.normal(0, spread, count))
        paths = reach[:, None] * (along + 1j * rng.normal(0, 0.15, (count, 1)) * along**2)
        return _drawn([path + _anywhere(rng) for path in paths], int(rng.integers(1, 4)))

    return np.asarray(some() - rng.random() * some())


def _grain(rng: Generator) -> Plane:
    """Paper, plaster or leather: noise, often in just the ridges' band."""
    sigma, white = log_uniform(rng, 0.7, 5), rng.standard_normal((SIZE, SIZE), np.float32)
    grain = blur(white, sigma) - rng.choice([0, 1]) * blur(white, sigma * rng.uniform(1.2, 3))
    return np.asarray(np.abs(grain) if rng.random() < 0.25 else grain)


def _mottle(rng: Generator) -> Plane:
    """Noise at every scale at once, as on stained paper or a lifting tape."""
    slope, layers = rng.uniform(-0.3, 0.7), (2, 4, 8, 16, 32, 64)
    noise = sum(scale**slope * smooth_noise(rng, scale) for scale in layers)
    return np.asarray(noise, np.float32)


def _heap(rng: Generator) -> Plane:
    """Shapes that hide one another, as in a photograph of stones, leaves or straw."""
    page, least = np.full((SIZE, SIZE), 128, np.uint8), log_uniform(rng, 2, 16)
    length, rim = log_uniform(rng, 1, 9), rng.random() < 0.4
    for radius in np.sort(least / rng.uniform(0.01, 1, int(2500 / least)) ** 0.5)[::-1]:
        axes, centre = (radius * length**0.7, radius / length**0.3), rng.uniform(0, SIZE, 2)
        shape = tuple(centre), tuple(2.5 * axis for axis in axes), rng.uniform(0, 180)
        cv2.ellipse(page, shape, (rng.uniform(0, 255),), cv2.FILLED)
        if rim:
            cv2.ellipse(page, shape, (0,), 2)
    shapes = blur(page.astype(np.float32), rng.uniform(0.5, 1.8))
    return np.asarray(shapes + rng.uniform(0, 8) * _mottle(rng), np.float32)


def _powder(rng: Generator) -> Plane:
    density = rng.uniform(0, 0.7) * smooth_noise(rng, log_uniform(rng, 30, 250))
    specks = smooth_noise(rng, log_uniform(rng, 2, 9)) + density - rng.uniform(0.3, 2)
    return np.asarray(np.clip(2 * specks, 0, 1))


def _curved(rng: Generator) -> Plane:
    """Streaks or lines that circle a centre, leave it or wander, as on spun metal or in fur."""
    draw = (_brushed, _brushed, _brushed, _fibres, _hatching)[rng.integers(5)]
    layer, kind = draw(rng).astype(np.float32), rng.random()
    places = (_X + 1j * _Y - _anywhere(rng)) + rng.choice([0, 25]) * smooth_noise(rng, 250)
    if draw is not _hatching and kind < 0.4:
        x, y = _X, _Y + rng.uniform(25, 70) * smooth_noise(rng, rng.uniform(200, 450))
    else:
        x, y = np.angle(places) * rng.uniform(60, 200), np.abs(places)
        x, y = (y, x) if kind > 0.85 else (x, y)
    maps = x.astype(np.float32), y.astype(np.float32)
    return np.asarray(cv2.remap(layer, *maps, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT))


def _lines(level: NDArray[np.floating], pitch: float, width: float) -> Plane:
    """Ink along every contour of `level` that is a whole number of pitches."""
    distance = np.abs((level + pitch / 2) % pitch - pitch / 2)
    return np.asarray(np.clip(width / 2 + 0.5 - distance, 0, 1), np.float32)


def _drawn(curves: list[NDArray[np.complex128]], width: int) -> Plane:
    page = np.zeros((SIZE, SIZE), np.uint8)
    points = [np.column_stack([curve.real, curve.imag]).astype(np.int32) for curve in curves]
    cv2.polylines(page, points, False, (255,), width, cv2.LINE_AA)
    return np.asarray(page / 255, np.float32)


def _anywhere(rng: Generator) -> complex:
    return complex(*rng.uniform(0, SIZE, 2))


# Ink, from 0 to 1. A kind that is named several times is drawn that much more often.
PRINTING: tuple[Layer, ...] = (
    *[_text] * 6,
    *(_rules, _rules, _ruler, _bar_code, _strokes, _strokes, _blots, _blots),
)
# Of any strength.
TEXTURES: tuple[Layer, ...] = (
    *(_guilloche, _guilloche, _guilloche, _hatching, _halftone, _halftone, _weave, _weave),
    *(_brushed, _brushed, _wood, _wood, _fibres, _fibres, _grain, _grain, _powder, _powder),
    *(_mottle, _mottle, _mottle, _heap, _heap, _heap, _curved, _curved, _curved, _curved),
)
