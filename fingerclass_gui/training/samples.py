"""Write the shipped synthetic prints: `python -m fingerclass_gui.training.samples FOLDER`."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from fingerclass_gui import saving
from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.fbi import Subclass
from fingerclass_gui.formats.exports import encode_image
from fingerclass_gui.synthetic.flow import FlowModel, orientation
from fingerclass_gui.synthetic.rendering import PPI, grow_ridges, ink_ridges
from fingerclass_gui.training.generator import DEFAULT_NOISE, depth_map, finger_outline, generate

# Picked by eye for clear pattern areas, and to show both round and twin-core whorls.
SEEDS = dict(zip(Secondary, (1, 1, 0, 2, 2, 0, 0, 0, 1, 1), strict=True))  # from A-1 to RL-2

GUIDE_NOISE = 0.1  # clean enough for every ridge to be followed
TWIST, HAIRPIN = -0.55, 0.35  # radians; they draw a whorl's two cores out into loops
GUIDE_GREYS = 16  # keeps the files small
# The cores and the deltas, as x + yj px from the middle, y up: by eye, to the FBI's definitions.
WHORL_POINTS = {
    Subclass.PLAIN_WHORL: ((0j, 0j), (-140 - 105j, 140 - 105j)),
    Subclass.CENTRAL_POCKET: ((15 + 65j, 15 + 65j), (-5 - 5j, 135 - 135j)),
    Subclass.DOUBLE_LOOP: ((-42 + 42j, 42 - 38j), (-140 - 100j, 150 - 120j)),
    Subclass.ACCIDENTAL: ((-30 + 105j, 45 - 40j, 45 - 40j), (-140 - 90j, -30 - 100j, 140 - 120j)),
}


def write_samples(folder: Path) -> Iterator[Path]:
    """Write one print of each secondary class as an 8-bit grey PNG, and yield its path."""
    for secondary, seed in SEEDS.items():
        made = generate(secondary, seed)
        text = PngInfo()
        text.add_text(
            "Description",
            f"Synthetic print made by FingerClass, from no person's finger. "
            f"Class {secondary} ({secondary.words}), seed {seed}, noise {DEFAULT_NOISE}.",
        )
        path = folder / f"synthetic-{secondary}-{secondary.pattern.replace('_', '-')}.png"
        saving.save_bytes(path, encode_image(made.pixels, "PNG", dpi=(PPI, PPI), pnginfo=text))
        yield path


def write_guide_pictures(folder: Path) -> Iterator[Path]:
    """Write the labelling guide's picture of each kind of whorl, and yield its path."""
    for subclass, (cores, deltas) in WHORL_POINTS.items():
        rng = np.random.default_rng(0)
        flow = FlowModel(cores, deltas, sum(cores) / len(cores), -245, 0.25, 185, stretch=1.15)
        if subclass is Subclass.DOUBLE_LOOP:
            flow = replace(flow, twist=TWIST, hairpin=HAIRPIN)
        depth = depth_map(finger_outline(rng, 215, 236))
        pixels = ink_ridges(grow_ridges(orientation(flow), rng), depth, GUIDE_NOISE, rng)
        picture = Image.fromarray(pixels).quantize(GUIDE_GREYS)
        with saving.writing(path := folder / f"synthetic-{subclass}.png") as file:
            picture.save(file, "PNG", dpi=(PPI, PPI), optimize=True)
        yield path


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m fingerclass_gui.training.samples",
        description="Write one synthetic print of each secondary class.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="made if it is missing")
    parser.add_argument("--whorls", action="store_true", help="write the guide's whorls instead")
    given = parser.parse_args(arguments)
    folder, write = given.folder, write_guide_pictures if given.whorls else write_samples
    try:
        folder.mkdir(parents=True, exist_ok=True)
        paths = list(write(folder))
    except OSError as error:
        parser.exit(1, f"Could not write the samples to {folder}: {error.strerror or error}\n")
    print(*paths, sep="\n")


if __name__ == "__main__":
    main()
