"""How many mates reach the threshold when a file does not give its resolution.

python -m benchmarks.guessed_scale DATA_FOLDER [PAIRS]

The prints are those of sd4-train, resized and saved as PNG files with no resolution.
"""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from fingerclass_gui import api
from fingerclass_gui.api import Print, Template
from fingerclass_gui.matching.matcher import MATCH_THRESHOLD, match_scores
from fingerclass_gui.matching.template_array import TemplateArray

PPIS = (350, 400, 500, 560, 600, 750)


def untagged(print_: Print, ppi: int) -> Template:
    size = [round(side * ppi / print_.ppi) for side in (print_.width, print_.height)]
    image = Image.fromarray(print_.pixels).resize((size[0], size[1]))
    image.save(stream := io.BytesIO(), "PNG", compress_level=1)
    return api.template_of(api.decode_image(stream.getvalue(), "a.png", 0))


def hits(probes: list[Template], enrolled: list[Template]) -> str:
    """Each probe's mate is at its own place among the enrolled."""
    array, rows = TemplateArray(enrolled), np.arange(len(enrolled))
    scores = np.array([match_scores(probe, array, rows) for probe in probes])
    found, strangers = np.diag(scores) >= MATCH_THRESHOLD, scores[rows != rows[:, None]]
    return f"{found.sum()} of {len(found)} (best stranger {strangers.max():.0f})"


def main(data: Path, count: int) -> None:
    files = [(f, f.with_stem(f"s{f.stem[1:]}")) for f in sorted(data.glob("sd4-train/f*.wsq"))]
    pairs = [pair for pair in files if pair[1].exists()][:count]
    firsts, seconds = ([api.read_prints(pair[n])[0] for pair in pairs] for n in (0, 1))
    enrolled, probes = ([api.template_of(one) for one in prints] for prints in (firsts, seconds))
    print("both known", hits(probes, enrolled))
    guessed_probes = [untagged(one, 500) for one in seconds]
    for ppi in PPIS:
        guessed = [untagged(one, ppi) for one in firsts]
        print(f"{ppi} ppi enrolled", hits(probes, guessed), end="; ")
        print("as the probe", hits(guessed, probes), end="; ")
        print("against an untagged 500 ppi", hits(guessed_probes, guessed))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 40)
