"""How photographs of fingers are told from prints, and what choosing a colour channel gains.

    python -m benchmarks.photographs DATA/sd4-train [--count N]

The pictures are drawn from the folder's prints by the tests' makers, with seeds from 2000.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.accuracy import LEVELS, labels
from fingerclass_gui import api
from fingerclass_gui.formats.images.read import read_images
from fingerclass_gui.prints import decode_image, prints_in
from tests.support import photographs as made

FIRST_SEED = 2000  # the limits were chosen on lower ones
# A print's colour, and whether it glows: ninhydrin, black powder, and green and red powders.
COLOURS = (
    ((150, 50, 130), False),
    ((30, 30, 30), False),
    ((40, 230, 60), True),
    ((240, 60, 30), True),
)


def outcome(print_: api.Print, row: dict[str, str]) -> str:
    """Whether its class is right, on four classes and with the reference."""
    if not (pattern := api.classify(print_).pattern):
        return "refused"
    true = (LEVELS[4](api.Pattern(name)) for name in (row["pattern"], row["reference"]) if name)
    return "right" if LEVELS[4](pattern) in true else "wrong"


def taken_for(image: api.Print) -> str:
    if image.stored.fingertips:
        return "mirrored"
    return "doubted" if image.stored.maybe_mirrored else "left alone"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=90)
    given = parser.parse_args()
    rows = labels(given.folder)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(FIRST_SEED, FIRST_SEED + given.count):
        rng = np.random.default_rng(seed)
        row, turn = rows[rng.integers(len(rows))], int(rng.integers(360))
        pixels = read_images(given.folder / row["file"])[0].pixels[:480]
        skin, ground = rng.choice(list(made.SKINS)), made.GROUNDS[seed % len(made.GROUNDS)]
        zoom, grey = rng.choice([0.7, 1, 1.5]), seed % 7 == 0
        picture = made.photograph([pixels], seed, skin, ground, turn, zoom, grey)
        image = decode_image(made.png(picture), "", 0)
        counts[f"finger, {'grey' if grey else ground}"][taken_for(image)] += 1
        if image.stored.fingertips:
            counts["finger, once mirrored"].update(outcome(one, row) for one in prints_in(image))

        kind, setting = rng.choice(list(made.LOOK_ALIKES)), made.SETTINGS[seed % len(made.SETTINGS)]
        data = made.png(made.look_alike(pixels, kind, setting, seed, turn))
        counts[f"print, {setting}"][taken_for(decode_image(data, "", 0))] += 1

        data = made.png(made.overprinted(pixels, seed, *COLOURS[seed % len(COLOURS)]))
        counts["overprinted, usual grey"][outcome(decode_image(data, "", 0, 500), row)] += 1
        (chosen,) = api.decode_images(data, "", 500).images
        counts["overprinted, best channel"][outcome(chosen, row)] += 1
    for name, count in sorted(counts.items()):
        print(f"{name}: {dict(count)}")


if __name__ == "__main__":
    main()
