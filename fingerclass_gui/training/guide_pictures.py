"""Write a picture of each type of whorl: `python -m fingerclass_gui.training.guide_pictures`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from fingerclass_gui import saving
from fingerclass_gui.domain.fbi import Subclass
from fingerclass_gui.formats.bundled import SAMPLES
from fingerclass_gui.training.canvas import PPI
from fingerclass_gui.training.field import Flow, orientation
from fingerclass_gui.training.impression import impress
from fingerclass_gui.training.outline import depth_map, finger_outline
from fingerclass_gui.training.ridges import grow_ridges

NOISE = 0.1  # clean enough for every ridge to be followed
TWIST, HAIRPIN = -0.55, 0.35  # radians; they draw a whorl's two cores out into loops
GREYS = 16  # keeps the files small
# The cores and the deltas, placed as in `field` and by eye against the FBI's definitions.
POINTS = {
    Subclass.PLAIN_WHORL: ((0j, 0j), (-140 - 105j, 140 - 105j)),
    Subclass.CENTRAL_POCKET: ((15 + 65j, 15 + 65j), (-5 - 5j, 135 - 135j)),
    Subclass.DOUBLE_LOOP: ((-42 + 42j, 42 - 38j), (-140 - 100j, 150 - 120j)),
    Subclass.ACCIDENTAL: ((-30 + 105j, 45 - 40j, 45 - 40j), (-140 - 90j, -30 - 100j, 140 - 120j)),
}


def write_pictures(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for subclass, (cores, deltas) in POINTS.items():
        rng = np.random.default_rng(0)
        flow = Flow(cores, deltas, sum(cores) / len(cores), -245, 0.25, 185, stretch=1.15)
        if subclass is Subclass.DOUBLE_LOOP:
            flow = replace(flow, twist=TWIST, hairpin=HAIRPIN)
        depth = depth_map(finger_outline(rng, 215, 236))
        pixels = impress(grow_ridges(orientation(flow), rng), depth, NOISE, rng)
        picture = Image.fromarray(pixels).quantize(GREYS)
        with saving.writing(folder / f"synthetic-{subclass}.png") as file:
            picture.save(file, "PNG", dpi=(PPI, PPI), optimize=True)


if __name__ == "__main__":
    write_pictures(SAMPLES.with_name("guide"))
