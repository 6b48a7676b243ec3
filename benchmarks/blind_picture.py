"""How much text the blind picture lets through, and how much of a print it hides.

    python -m benchmarks.blind_picture ../shared/data FONTS

FONTS is a folder of fonts that the lettering network was not trained on. The prints are those
that its training leaves out.
"""

import argparse
import csv
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.pages import page, shown, written_on
from fingerclass_gui import api
from fingerclass_gui.engine.blind_picture import blind_picture
from fingerclass_gui.formats.images.read import read_images

LEGIBLE = 0.25  # of a word's ink: with more showing, it counts as let through


def pages(fonts: list[Path]) -> None:
    rng, sent = np.random.default_rng(0), []
    cases = list(product((9, 14, 22, 36, 60, 110), (0, 90, 20), (False, True), (False, True)))
    for size, angle, ruled, dark in cases:
        file, leading = fonts[rng.integers(len(fonts))], rng.uniform(1, 2.2)
        pixels = page(size, angle, ruled=ruled, dark=dark, file=file, leading=leading)
        if not blind_picture(api.Print(pixels)).why_no_print:
            sent.append((size, angle, ruled, dark, file.name))
    print(f"Pages taken for prints: {len(sent)} of {len(cases)}", *sent)


def words(prints: list[api.Print], fonts: list[Path]) -> None:
    rng = np.random.default_rng(0)
    for place, y in (("beside", 50), ("touching", 115), ("across", 300)):
        through = 0
        for print_ in prints:
            text, size = (("J. Sample", 30), ("WHORL", 45), ("LEFT RING", 36), ("W", 90))[
                rng.integers(4)
            ]
            paper = int(np.percentile(print_.pixels, 95))
            card = np.pad(print_.pixels[60:480], ((120, 0), (0, 0)), constant_values=paper)
            file, angle = fonts[rng.integers(len(fonts))], rng.normal(0, 6)
            pixels, ink = written_on(card, text, (256, y), size, angle, file)
            through += shown(blind_picture(api.Print(pixels)).pixels, pixels)[ink].mean() > LEGIBLE
        print(f"Words {place} a print that show: {through} of {len(prints)}")


def ridges(name: str, prints: list[api.Print]) -> None:
    held = warned = points = hidden = 0
    for print_ in prints:
        blind = blind_picture(print_)
        visible = shown(blind.pixels, print_.pixels)
        held, warned = held + bool(blind.why_no_print), warned + blind.hides_ridges
        for mark in api.analyse(print_).marks:
            points += 1
            hidden += not visible[int(mark.y), int(mark.x)]
    print(
        f"{name}: {len(prints)} prints, {held} held back, {warned} with a warning; "
        f"{hidden} of the engine's {points} cores and deltas masked"
    )


def marked_points(folder: Path) -> None:
    rows = list(csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()))
    hidden = 0
    for row in rows:
        print_ = read_images(folder / row["file"], 500)[0]
        visible = shown(blind_picture(print_).pixels, print_.pixels)
        hidden += not visible[int(float(row["y"])), int(float(row["x"]))]
    print(f"points: {hidden} of {len(rows)} marked cores and deltas masked")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("fonts", type=Path)
    given = parser.parse_args()
    fonts = sorted(given.fonts.rglob("*.[ot]tf"))
    rolled = [read_images(path)[0] for path in sorted(given.data.glob("sd4-train/*.wsq"))[::4]]
    pages(fonts)
    words(rolled[::2], fonts)
    ridges("sd4-train", rolled)
    ridges("flat", [read_images(path, 500)[0] for path in sorted(given.data.glob("flat/*/*_3.*"))])
    marked_points(given.data / "points")


if __name__ == "__main__":
    main()
