"""Slaps and cards that lie any way up: `python -m benchmarks.turned_cards SHARED`.

They are the format samples' slaps, pairs of flat prints laid out as two thumbs, and cards of ten
sd4-train prints. Each gets the positions that it has upright, or none, or wrong ones.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.intake import prints_in
from fingerclass_gui.domain.positions import TEN_FINGERS
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.engine.splitting.split import split
from fingerclass_gui.prints import decode_images

PAPER = 245
TWO_THUMBS = 15
SLAP_FILES = ("type-4-14-slaps.an2", "type-14-amp-nqm-utf8.an2", "valid1.8.an2")
PAIRS, CARDS = 40, 5
QUARTER_TURNS, ASKEW = (0, 90, 180, 270), (4, 100, 205, 315)  # degrees anticlockwise
NEAR = 200  # px between the middles of two boxes on one finger

Places = dict[int, complex]  # where each finger lies on the upright image, in pixels


def laid_out(prints: Sequence[Print], places: Places, size: tuple[int, int]) -> Print:
    """A sheet, of this width and height, with an oval of each print at its place."""
    sheet = np.full(size[::-1], PAPER, np.uint8)
    for print_, place in zip(prints, places.values(), strict=True):
        y, x = np.mgrid[: print_.height, : print_.width]
        oval = np.hypot(x / print_.width - 0.5, y / print_.height - 0.5) < 0.5
        top, left = round(place.imag - print_.height / 2), round(place.real - print_.width / 2)
        sheet[y[oval] + top, x[oval] + left] = print_.pixels[oval]
    return Print(sheet)


def real_slaps(folder: Path) -> Iterator[tuple[Print, Places]]:
    for name in SLAP_FILES:
        for image in decode_images((folder / name).read_bytes(), name).images:
            boxes = {one.position or 0: one.region.box for one in split(image)}
            yield image, {finger: complex(box.x, box.y) for finger, box in boxes.items() if box}


def made_thumbs(folder: Path) -> Iterator[tuple[Print, Places]]:
    prints, places = list(prints_in(folder, 2 * PAIRS)), {6: 300 + 400j, 1: 800 + 400j}
    for pair in zip(prints[::2], prints[1::2], strict=True):
        yield replace(laid_out(pair, places, (1100, 800)), position=TWO_THUMBS), places


def made_cards(folder: Path) -> Iterator[tuple[Print, Places]]:
    prints, rng = list(prints_in(folder, 10 * CARDS)), np.random.default_rng(0)
    for card in range(CARDS):
        boxes = (complex(450 + 780 * (n % 5), 450 + 750 * (n // 5)) for n in range(10))
        strayed = (box + complex(*rng.uniform(-90, 90, 2)) for box in boxes)
        places = dict(zip(TEN_FINGERS, strayed, strict=True))
        yield laid_out(prints[card::CARDS], places, (4000, 1650)), places


def outcome(image: Print, places: Places, turn: int) -> str:
    """What becomes of the positions once the image is turned anticlockwise, in degrees."""
    size = np.array([image.width, image.height])
    matrix = np.asarray(cv2.getRotationMatrix2D(tuple((size - 1) / 2), turn, 1))
    turned_size = np.round(np.abs(matrix[:, :2]) @ size).astype(int)
    matrix[:, 2] += (turned_size - size) / 2
    pixels = cv2.warpAffine(image.pixels, matrix, tuple(turned_size), borderValue=(PAPER,))
    back, named = cv2.invertAffineTransform(matrix), []
    for print_ in split(replace(image, pixels=np.asarray(pixels, np.uint8))):
        if (box := print_.region.box) and print_.position:
            place = complex(*back @ (box.x, box.y, 1))
            named.append(abs(place - places.get(print_.position, np.inf)) < NEAR)
    if not named:
        return "none"
    return "right" if all(named) else "wrong"


def report(name: str, images: Iterable[tuple[Print, Places]], turns: Sequence[int]) -> None:
    counts: dict[int, Counter[str]] = {turn: Counter() for turn in turns}
    for image, places in images:
        for turn in turns:
            counts[turn][outcome(image, places, turn)] += 1
    print(name, *(f"\n  {turn}°: {dict(count)}" for turn, count in counts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared = parser.parse_args().shared
    report("real slaps", real_slaps(shared / "formats/an2"), QUARTER_TURNS + ASKEW)
    report("made thumbs", made_thumbs(shared / "data/flat"), QUARTER_TURNS)
    report("made cards", made_cards(shared / "data/sd4-train"), ASKEW)


if __name__ == "__main__":
    main()
