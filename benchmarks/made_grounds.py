"""Seeded grounds with no print on them, at 500 ppi. No model was trained on these recipes.

A ground is the share of light that it reflects, from 0 to 1, as [row, column, RGB].
"""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import skimage
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from fingerclass_gui.formats.bundled import SAMPLES

Plane = NDArray[Any]

SIDE = 768  # px
PX_PER_MM = 500 / 25.4
FONTS = SAMPLES.parent / "fonts"
WORDS = (
    "pay to the order of", "received with thanks", "Account No.", "TOTAL DUE", "signature",
    "terms and conditions apply", "Date of issue", "REF 20417/B", "amount in words", "1,284.50",
    "please keep this part", "Surname", "INVOICE", "not transferable", "tel. 555 0142", "page 2",
)  # fmt: skip
PAPER_COLOURS = (
    (1, 0.96, 0.72),
    (1, 0.84, 0.86),
    (0.8, 0.9, 1),
    (0.82, 0.96, 0.82),
    (0.9, 0.76, 0.58),
)
INK_COLOURS = ((0.1, 0.1, 0.1), (0.15, 0.25, 0.65), (0.7, 0.15, 0.15), (0.15, 0.45, 0.3))
# Those that come with scikit-image, and need no download.
PHOTOGRAPHS = (
    "astronaut.png", "brick.png", "camera.png", "cell.png", "chelsea.png", "coffee.png",
    "coins.png", "grass.png", "gravel.png", "ihc.png", "moon.png", "motorcycle_left.png",
    "page.png", "retina.jpg", "rocket.jpg", "text.png",
)  # fmt: skip
_Y, _X = np.mgrid[:SIDE, :SIDE].astype(np.float32) - SIDE / 2


def noise(rng: Generator, across: float, down: float | None = None) -> Plane:
    """Smooth noise with a deviation of 1, whose blobs are about so many pixels across and down."""
    shape = round(SIDE / (down or across)) + 2, round(SIDE / across) + 2
    plane = cv2.resize(
        rng.normal(size=shape).astype("f4"), (SIDE, SIDE), None, 0, 0, cv2.INTER_CUBIC
    )
    return np.asarray((plane - plane.mean()) / plane.std())


def paper(rng: Generator) -> Plane:
    """Grainy paper, in colour one time in three, with one to three kinds of printing on it."""
    coloured = rng.random() < 1 / 3
    ground = _blank(rng, coloured)
    skew = rng.choice([0, 0, 90]) + rng.normal(0, 4) if rng.random() < 0.7 else rng.uniform(0, 360)
    for kind in rng.choice(4, rng.integers(1, 4), replace=False, p=[0.45, 0.3, 0.15, 0.1]):
        cover = _turned((_text, _rules, _boxes, _handwriting)[kind](rng), skew)
        ink = INK_COLOURS[rng.integers(len(INK_COLOURS)) if coloured else 0]
        ground = _printed(ground, cover * rng.uniform(0.35, 0.9), ink)
    return ground


def with_ruler(ground: Plane, rng: Generator) -> Plane:
    """The ground with an opaque millimetre ruler along one edge."""
    width, face = int(rng.integers(80, 125)), np.zeros((SIDE, SIDE), np.uint8)
    start = rng.uniform(0, PX_PER_MM)
    for mm in range(int(SIDE / PX_PER_MM)):
        x, length = round(start + mm * PX_PER_MM), 22 + 12 * (mm % 5 == 0) + 12 * (mm % 10 == 0)
        cv2.line(face, (x, width), (x, width - length), 255, 3)
        if mm % 10 == 0:
            cv2.putText(face, str(mm // 10), (x - 9, width - 52), 0, 0.9, 255, 2, cv2.LINE_AA)
    quarters = int(rng.integers(4))
    ticks, covered = np.rot90(face, quarters) / 255, np.rot90(width > _Y + SIDE / 2, quarters)
    ruler = 0.93 - 0.8 * ticks if rng.random() < 0.7 else 0.12 + 0.75 * ticks
    return np.where(covered[..., None], ruler[..., None], ground)


def as_jpeg(ground: Plane, rng: Generator) -> bytes:
    """A scan of the ground: a little blurred and noisy, and tagged as 500 ppi."""
    soft = cv2.GaussianBlur(ground.astype(np.float32), (0, 0), rng.uniform(0.5, 0.9))
    levels = 255 * soft + rng.uniform(1, 3.5) * rng.standard_normal((*soft.shape[:2], 1))
    image, stream = Image.fromarray(levels.clip(0, 255).astype(np.uint8)), io.BytesIO()
    image = image if np.ptp(ground, axis=2).any() else image.convert("L")
    image.save(stream, "JPEG", quality=int(rng.integers(65, 92)), dpi=(500, 500))
    return stream.getvalue()


def grounds(each: int) -> Iterator[tuple[str, bytes]]:
    """The names and JPEG files of so many grounds of each kind, and of the photographs."""
    for number, (kind, draw) in enumerate(KINDS.items()):
        for seed in range(each):
            rng = np.random.default_rng([number, seed])
            yield f"{kind}-{seed}", as_jpeg(draw(rng), rng)
    for name in PHOTOGRAPHS:
        if (path := Path(skimage.__file__).parent / "data" / name).exists():
            with Image.open(path) as image:
                pixels = np.asarray(image.convert("RGB"))[:SIDE, :SIDE] / 255
            yield f"photograph-{path.stem}", as_jpeg(pixels, np.random.default_rng(0))


def _blank(rng: Generator, coloured: bool) -> Plane:
    tint = PAPER_COLOURS[rng.integers(len(PAPER_COLOURS))] if coloured else (1, 1, 1)
    grain = rng.uniform(0.008, 0.03) * noise(rng, rng.uniform(1.5, 4)) + 0.012 * noise(rng, 14)
    tone = rng.uniform(0.74, 0.95) * (1 + grain + 0.03 * noise(rng, 400))
    return np.asarray(tone[..., None] * np.array(tint, np.float32))


def _printed(ground: Plane, cover: Plane, ink: tuple[float, float, float]) -> Plane:
    return np.asarray(ground * (1 - cover[..., None] * (1 - np.array(ink, np.float32))))


def _inked(rng: Generator, cover: Plane) -> Plane:
    """Blank paper, with some ink where `cover` is above 0."""
    coloured = rng.random() < 0.5
    ink = INK_COLOURS[rng.integers(len(INK_COLOURS)) if coloured else 0]
    return _printed(_blank(rng, coloured), cover.clip(0, 1), ink)


def _turned(plane: Plane, degrees: float) -> Plane:
    matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), float(degrees), 1)
    return cv2.warpAffine(plane.astype("f4"), matrix, (SIDE, SIDE), borderMode=cv2.BORDER_WRAP)


def _text(rng: Generator) -> Plane:
    """Lines of type, of 4 to 11 points."""
    size, page = int(rng.integers(28, 76)), Image.new("L", (SIDE, SIDE))
    font = ImageFont.truetype(
        FONTS / f"NotoSans-{rng.choice(['Regular', 'Regular', 'Bold'])}.ttf", size
    )
    for y in np.arange(rng.uniform(-size, 0), SIDE, size * rng.uniform(1.3, 2.8)):
        line = " ".join(rng.choice(WORDS, rng.integers(1, 7)))
        ImageDraw.Draw(page).text((rng.uniform(-150, 120), y), line, 255, font)
    return np.asarray(np.asarray(page) / 255)


def _rules(rng: Generator) -> Plane:
    """Ruled or squared paper."""
    pitch, width = rng.uniform(2, 8) * PX_PER_MM, rng.uniform(2, 5)
    axes = (_Y, _X) if rng.random() < 0.4 else (_Y,)
    return np.asarray(
        np.max([(axis + rng.uniform(0, pitch)) % pitch < width for axis in axes], axis=0)
    )


def _boxes(rng: Generator) -> Plane:
    page = np.zeros((SIDE, SIDE), np.uint8)
    for corners in rng.integers(-100, SIDE + 100, (rng.integers(2, 6), 2, 2)).tolist():
        cv2.rectangle(page, corners[0], corners[1], 255, int(rng.integers(2, 8)))
    return page / 255


def _handwriting(rng: Generator) -> Plane:
    page, t = np.zeros((SIDE, SIDE), np.uint8), np.linspace(0, 1, 900)
    for y in rng.uniform(80, SIDE - 80, rng.integers(1, 4)):
        loops = sum(rng.uniform(8, 24) * np.exp(1j * rng.uniform(30, 110) * t) for _ in range(3))
        path = np.stack([SIDE * t + np.real(loops), y + 1.6 * np.imag(loops)], axis=1)
        cv2.polylines(page, [path.astype(np.int32)], False, 255, int(rng.integers(4, 8)))
    return page / 255


def _fibres(rng: Generator) -> Plane:
    page, lie, spread = np.zeros((SIDE, SIDE), np.uint8), rng.uniform(0, 7), rng.uniform(0.2, 2)
    for _ in range(rng.integers(800, 4000)):
        steps = np.exp(1j * (rng.normal(lie, spread) + rng.normal(0, 0.2, 8).cumsum()))
        path = complex(*rng.uniform(0, SIDE, 2)) + rng.uniform(3, 10) * steps.cumsum()
        points = np.stack([path.real, path.imag], axis=1).astype(np.int32)
        cv2.polylines(page, [points], False, int(rng.integers(40, 255)), int(rng.integers(1, 4)))
    return _inked(rng, page / 255 * rng.uniform(0.15, 0.5))


def _weave(rng: Generator) -> Plane:
    """Plain weave or twill, with threads 0.3 to 0.9 mm apart."""
    pitch, twill = rng.uniform(6, 18), rng.choice([2, 3, 4])
    x, y = ((axis + 2 * noise(rng, 90)) / pitch for axis in (_X, _Y))
    threads = np.where((np.floor(x) + np.floor(y)) % twill == 0, x, y)
    cover = (1 - np.abs(np.sin(np.pi * threads))) * (1 + 0.25 * noise(rng, 5))
    return _inked(rng, _turned(cover, rng.uniform(0, 180)) * rng.uniform(0.3, 0.8))


def _brushed(rng: Generator) -> Plane:
    """Metal, brushed straight or spun round a centre."""
    streaks = noise(rng, rng.uniform(60, 300), rng.uniform(2, 5))
    if rng.random() < 0.4:
        z = _X + 1j * _Y - complex(*rng.uniform(-300, 300, 2))
        along, radius = np.abs(np.angle(z)) * SIDE / 4, np.abs(z) % SIDE
        streaks = cv2.remap(streaks, along.astype("f4"), radius.astype("f4"), cv2.INTER_LINEAR)
    else:
        streaks = _turned(streaks, rng.uniform(0, 180))
    return _inked(rng, 0.35 + rng.uniform(0.04, 0.14) * streaks + 0.1 * noise(rng, 500))


def _wood(rng: Generator) -> Plane:
    """Growth rings of uneven width, which bend round a knot."""
    knot = np.hypot((_X - rng.uniform(-200, 200)) / 2.2, _Y - rng.uniform(-200, 200))
    across = _Y + 14 * noise(rng, 400, 130) + rng.uniform(0, 130) * np.exp(-((knot / 90) ** 2))
    rings = (across / rng.uniform(10, 40) + 0.5 * np.sin(across / 37)) % 1
    cover = 0.45 * rings**2 + 0.06 * noise(rng, 40, 2) + 0.15
    wood = _blank(rng, False) * np.array([0.95, 0.74, 0.5], np.float32)
    return _printed(wood, _turned(cover, rng.uniform(0, 180)).clip(0, 1), (0.3, 0.18, 0.1))


def _guilloche(rng: Generator) -> Plane:
    """The fine waves or rosettes of a banknote: one family of lines, or two that cross."""
    z, pitch = _X + 1j * _Y - complex(*rng.uniform(-200, 200, 2)), rng.uniform(8, 22)
    waves = (np.abs(z), np.angle(z) * rng.integers(5, 16)), (_Y, _X / rng.uniform(15, 60))
    across, along = waves[rng.integers(2)]
    swing = rng.uniform(6, 30) * np.sin(along)
    families = [(across + way * swing) % pitch < 3 for way in (1, -1)[: rng.integers(1, 3)]]
    return _inked(rng, np.max(families, axis=0) * rng.uniform(0.3, 0.8))


def _halftone(rng: Generator) -> Plane:
    """A picture screened at 45 to 130 lines to the inch."""
    z = (_X + 1j * _Y) * np.exp(1j * rng.uniform(0, 2)) * 2 * np.pi / rng.uniform(3.8, 11)
    dots = np.cos(z.real) + np.cos(z.imag) > 0.4 + 0.7 * noise(rng, rng.uniform(80, 300))
    return _inked(rng, dots * rng.uniform(0.4, 0.9))


def _powder(rng: Generator) -> Plane:
    """Specks of powder, and an oval smear where a finger left no ridges."""
    oval = np.exp(-(((_X / rng.uniform(120, 200)) ** 2 + (_Y / rng.uniform(170, 260)) ** 2) ** 2))
    density = 1.6 * oval + 0.4 * noise(rng, 120) + rng.uniform(0, 0.7) * noise(rng, 150, 7)
    specks = (noise(rng, rng.uniform(1.5, 4)) + density - 1.5).clip(0, 1)
    return _inked(rng, _turned(0.6 * specks + 0.15 * oval, rng.uniform(0, 180)))


KINDS: dict[str, Callable[[Generator], Plane]] = {
    "paper": paper,
    "ruler": lambda rng: with_ruler(paper(rng), rng),
    "fibres": _fibres,
    "weave": _weave,
    "brushed": _brushed,
    "wood": _wood,
    "guilloche": _guilloche,
    "halftone": _halftone,
    "powder": _powder,
}
