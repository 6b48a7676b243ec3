"""Scale and splitting on paper: `python -m benchmarks.pages_of_latents SHARED`.

A made latent of an sd4-train print lies on one sheet of a page of four. It should come out as one
print at its own scale, and a page of ground alone should stay whole.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.intake import prints_in, rescaled, tagged
from benchmarks.made_grounds import SIDE, as_jpeg, grounds, paper
from benchmarks.made_latents import make_latent
from fingerclass_gui.domain.prints import Pixels, Print
from fingerclass_gui.domain.scale import STANDARD_PPI
from fingerclass_gui.engine.scale import with_scale
from fingerclass_gui.engine.splitting.cutting import whole_box
from fingerclass_gui.engine.splitting.split import split

LATENTS, GROUNDS_OF_A_KIND = 30, 2
MIN_HELD = 0.9  # of the latent, in its box


def grey(file: bytes) -> Pixels:
    return np.asarray(cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)


def latent_pages(folder: Path) -> Iterator[tuple[Pixels, Pixels]]:
    """Each page, and the mask of its latent, which lies on the sheet at the top left."""
    for seed, print_ in enumerate(prints_in(folder, LATENTS)):
        latent, rng = make_latent(print_.pixels, seed), np.random.default_rng([1, seed])
        beside, below, across = (grey(as_jpeg(paper(rng), rng)) for _ in range(3))
        yield np.block([[grey(latent.file), beside], [below, across]]), latent.mask


def ground_pages() -> Iterator[Pixels]:
    for _, file in grounds(GROUNDS_OF_A_KIND):
        sheet = grey(file)
        yield np.pad(sheet, [(0, 2 * SIDE - side) for side in sheet.shape], "wrap")


def outcome(page: Pixels, mask: Pixels) -> str:
    first, *more = split(Print(page))
    box = first.region.box or whole_box(page.shape[::-1])
    rows, columns = np.nonzero(mask)
    held = (np.abs(columns - box.x) < box.width / 2) & (np.abs(rows - box.y) < box.height / 2)
    if more or held.mean() < MIN_HELD:
        return "several" if more else "cut short"
    return "cut out" if first.region.box else "left whole"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    pages = list(latent_pages(parser.parse_args().shared / "data/sd4-train"))
    print("latents on a page:", dict(Counter(outcome(*one) for one in pages)))
    for ppi, tag in ((500, 500), (500, None), (1000, None), (300, None)):
        sheets = (tagged(rescaled(Print(page[:SIDE, :SIDE]), ppi), tag) for page, _ in pages)
        print(f"sheets at {ppi} ppi, tag {tag}:", dict(Counter(with_scale(s).ppi for s in sheets)))
    counts: Counter[str] = Counter()
    for page in ground_pages():
        first, *more = split(with_scale(tagged(Print(page), None)))
        counts["rescaled"] += first.ppi != STANDARD_PPI
        counts["several" if more else "cut out" if first.region.box else "left whole"] += 1
    print("grounds:", dict(counts))


if __name__ == "__main__":
    main()
