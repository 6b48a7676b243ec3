"""Training the network that finds lettering, on words drawn over prints and over paper.

All images here are at 250 ppi.
"""

import string
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from torch import nn

from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.blind_picture import LETTERING_STRIDE, lettering_input
from fingerclass_gui.engine.ridges.grid import Real, blur
from fingerclass_gui.formats.images.read import read_images
from fingerclass_gui.training.generator import generate
from fingerclass_gui.training.torch_layers import ConvShape, ConvStack, fit_image_network

SHAPES = (ConvShape(12, 4, 2), ConvShape(24, 4, 2), ConvShape(24), ConvShape(40, 4, 2))
DEEP_SHAPES = (ConvShape(40),) * 3
PATCH = 96  # px
SHEET = 192  # px: the side of a sheet of words, from which patches are cut
SHEETS = 2000
FONT_SIZES = (5, 90)  # px
SD4_ROWS = slice(120, 480)  # of a frame's 512: real captions lie above, and nobody has marked them
BATCH = 32
STEPS = 7000
RATE = 5e-3
ALPHABETS = (
    *[string.ascii_uppercase] * 3,
    *["eeettaaooiinnsshhrrdlcumwfgypbvk"] * 3,
    string.digits + "-./:",
    "AWLRTU",
)


def train_lettering(
    prints: Sequence[Pixels],
    fonts: Sequence[Path],
    seed: int,
    progress: TrainingProgress,
    steps: int = STEPS,
) -> bytes:
    """The model file of a network that gives the log odds of lettering."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    sheets = [_sheet(fonts[int(rng.integers(len(fonts)))], rng) for _ in range(SHEETS)]
    stack, last = ConvStack(1, SHAPES + DEEP_SHAPES), nn.Conv2d(DEEP_SHAPES[-1].channels, 1, 1)

    def loss(step: int) -> torch.Tensor:
        progress(step / steps, "Lettering")
        images, words = zip(*(_example(prints, sheets, rng) for _ in range(BATCH)), strict=True)
        given, wanted = (torch.from_numpy(np.stack(part)[:, None]) for part in (images, words))
        return nn.functional.binary_cross_entropy_with_logits(last(stack(given)), wanted)

    return fit_image_network("lettering", stack, last, loss, steps, RATE)


def background_prints(data: Path) -> list[Pixels]:
    """Three in four of the rolled prints, two impressions of each flat one, and generated ones."""
    rolled = [path for i, path in enumerate(sorted(data.glob("sd4-train/*.wsq"))) if i % 4]
    images = [read_images(path)[0].pixels[SD4_ROWS] for path in rolled]
    images += [read_images(path)[0].pixels for path in sorted(data.glob("flat/*/*_[15].*"))]
    images += [generate(code, seed).pixels for code in Secondary for seed in (101, 102)]
    return [
        np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        for image in images
    ]


def _sheet(font_file: Path, rng: Generator) -> Pixels:
    """Lines of made-up words, as [row, column, (ink, where the words lie)], each from 0 to 255."""
    size = np.exp(rng.uniform(*np.log(FONT_SIZES)) if rng.random() < 0.6 else rng.uniform(2.5, 3.5))
    font, side = ImageFont.truetype(font_file, 2 * size), 2 * SHEET
    ink, boxes = Image.new("L", (side, side)), Image.new("L", (side, side))
    pen, box_pen = ImageDraw.Draw(ink), ImageDraw.Draw(boxes)
    leading, gaps = (rng.uniform(0.95, 1.6), 0) if rng.random() < 0.35 else (rng.uniform(2, 5), 0.3)
    alphabet, bold = list(ALPHABETS[rng.integers(len(ALPHABETS))]), int(size * rng.uniform(0, 0.07))
    for y in np.arange(-size * rng.random(), side, 2 * size * leading):
        x = -size * rng.random()
        while x < side:
            word = "".join(rng.choice(alphabet, rng.integers(1, 10 if size < 35 else 3)))
            if rng.random() >= gaps:
                pen.text((x, y), word, 255, font, stroke_width=bold)
                box_pen.rectangle(pen.textbbox((x, y), word, font, stroke_width=bold), 255)
            x += font.getlength(word) + 2 * size * rng.uniform(0.3, 0.6 + 5 * gaps)
    drawn = np.asarray(ink)
    near = cv2.distanceTransform((drawn < 64).view("u1"), cv2.DIST_L2, 3) < 18
    both = np.dstack([drawn, cv2.dilate(np.asarray(boxes), np.ones((7, 7), np.uint8)) * near])
    return np.asarray(cv2.resize(both, (SHEET, SHEET), interpolation=cv2.INTER_AREA), np.uint8)


def _patch(image: Pixels, zoom: float, degrees: float, rng: Generator) -> Real:
    """A turned, stretched piece from anywhere in an image."""
    x, y = rng.uniform(0.15, 0.85, 2) * image.shape[1::-1]
    move = cv2.getRotationMatrix2D((x, y), degrees, zoom)
    move[0] *= rng.uniform(0.8, 1.25)
    move[:, 2] = PATCH / 2 - move[:, :2] @ (x, y)
    piece = cv2.warpAffine(image, move, (PATCH, PATCH), borderMode=cv2.BORDER_REPLICATE)
    return piece.astype(np.float32)


def _noise(scale: float, rng: Generator) -> Real:
    """Blotches about `scale` px across, with a deviation near 1."""
    coarse = rng.standard_normal((int(PATCH / scale) + 1,) * 2, np.float32)
    return np.asarray(cv2.resize(coarse, (PATCH, PATCH), interpolation=cv2.INTER_CUBIC))


def _background(prints: Sequence[Pixels], chance: float, rng: Generator) -> Real:
    """Paper or, with this chance, a print that may be patchy or bilevel. Rules may cross it."""
    paper = np.full((PATCH, PATCH), rng.uniform(170, 255), np.float32)
    image = paper
    if rng.random() < chance:
        zoom = np.exp(rng.normal(0.05, 0.22))
        image = _patch(prints[int(rng.integers(len(prints)))], zoom, rng.uniform(0, 360), rng)
        if rng.random() < 0.3:
            middle = image.mean() + rng.uniform(-0.9, 0.5) * image.std()
            grain = _noise(rng.uniform(1.5, 6), rng) * rng.uniform(0, 0.7) * image.std()
            image = np.clip(150 + (image + grain - middle) * rng.uniform(2, 9), 0, 255)
        if rng.random() < 0.4:
            shown = np.clip(_noise(rng.uniform(25, 90), rng) * rng.uniform(1, 12) + 1, 0, 1)
            image = paper + shown * (image - paper) * rng.uniform(0.4, 1)
    if rng.random() < 0.25:
        image = image + _noise(rng.uniform(1.5, 12), rng) * rng.uniform(2, 18)
    image = np.ascontiguousarray(image, np.float32)
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        at, way = rng.uniform(0, PATCH, 2), rng.normal(0, 200, 2)
        start, end = (at - way).astype(int).tolist(), (at + way).astype(int).tolist()
        grey = rng.uniform(0, 90) if rng.random() < 0.75 else 240
        cv2.line(image, start, end, (grey,), int(rng.choice([1, 1, 2, 3, 4, 12])))
    return image


def _example(
    prints: Sequence[Pixels], sheets: Sequence[Pixels], rng: Generator
) -> tuple[Real, Real]:
    """The network's input for one patch, and the share of each answer's square that is words."""
    words: NDArray[Any] = np.zeros((PATCH, PATCH), np.float32)
    if rng.random() < 0.38:
        image = _background(prints, 0.9, rng)
    else:
        degrees = 90 * rng.choice([0, 0, 0, 1, 2, 3]) + rng.normal(0, rng.choice([0, 3, 30]))
        sheet = np.pad(sheets[int(rng.integers(len(sheets)))], ((1, 1), (1, 1), (0, 0)))
        ink, words = cv2.split(_patch(sheet, rng.uniform(0.85, 1.2), degrees, rng) / 255)
        image = _background(prints, 0.25 if words.mean() > 0.6 else 0.8, rng)  # pages are of paper
        if rng.random() < 0.2:  # a label stuck on
            image = image + words * (240 - image)
        if rng.random() < 0.3:  # uneven ink
            ink = ink * np.clip(1 + 0.25 * _noise(3, rng), 0, 1)
        if image.mean() < 110 and rng.random() < 0.5:
            image = image + ink * (255 - image)
        else:
            image = image * (1 - ink * rng.uniform(0.55, 1))
    if rng.random() < 0.4:
        image = blur(image.astype(np.float32), rng.uniform(0.4, 1.0))
    image = image * np.exp(rng.uniform(-1.6, 0) if rng.random() < 0.3 else 0)
    image = image + _noise(1.3, rng) * rng.uniform(0, 3)
    if rng.random() < 0.15:
        image = -image
    share = cv2.resize(words, (PATCH // LETTERING_STRIDE,) * 2, interpolation=cv2.INTER_AREA)
    return lettering_input(image.astype(np.float32)), np.asarray(share, np.float32)
