"""Rebuild the shipped models: python -m fingerclass_gui.training.rebuild DATA_FOLDER [MODEL...]"""

import argparse
import csv
import sys
from collections.abc import Sequence
from pathlib import Path

import cv2
from tqdm import tqdm

from fingerclass_gui import saving
from fingerclass_gui.domain.errors import TrainingError, UnreadableError
from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.models import files
from fingerclass_gui.engine.models.archive import SHIPPED_FOLDER, SUFFIX
from fingerclass_gui.engine.models.files import SHIPPED_NAMES
from fingerclass_gui.engine.models.heads import PATTERNS
from fingerclass_gui.formats.images.read import read_images
from fingerclass_gui.training.classifier.dataset import FULL, read_corpus, read_label_rows
from fingerclass_gui.training.classifier.fitting import require_package
from fingerclass_gui.training.classifier.shipped import ShippedClassifiers

NAMES = (*SHIPPED_NAMES, "denoiser", "matcher")


def rebuild(
    data: Path,
    names: Sequence[str],
    output: Path,
    work: Path,
    seed: int,
    progress: TrainingProgress,
) -> None:
    """Write each model to `output`, and its out-of-fold probabilities to `work` as NAME.csv."""
    for package in ("torch", "sklearn"):
        require_package(package, "shipped")
    import torch

    from fingerclass_gui.training.denoiser import train_denoiser
    from fingerclass_gui.training.matcher.dataset import read_fingers
    from fingerclass_gui.training.matcher.networks import MatcherSteps, train_matcher

    # With more threads, the order of each sum, and so the result, would depend on the machine.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    full = [row["file"] for row in read_label_rows(data / FULL.name)]
    for folder in (output, work):
        folder.mkdir(parents=True, exist_ok=True)
    if "denoiser" in names:
        prints = [read_images(data / FULL.name / name)[0].pixels for name in full]
        saving.save_bytes(output / f"denoiser{SUFFIX}", train_denoiser(prints, seed, progress))
    if "matcher" in names:
        fingers = read_fingers(data, seed, progress)
        matcher = train_matcher(fingers, seed, MatcherSteps(), progress)
        saving.save_bytes(output / f"matcher{SUFFIX}", matcher)
    if classifiers := [name for name in names if name in SHIPPED_NAMES]:
        progress(0, "Reading the prints")
        recipe = ShippedClassifiers(read_corpus(data), seed, work, progress)
        for name in classifiers:
            model, beliefs = recipe.build(name)
            saving.save_bytes(output / f"{name}{SUFFIX}", files.to_bytes(model))
            with saving.writing_text(work / f"{name}.csv") as file:
                rows = ([one, *row] for one, row in zip(full, beliefs.round(6), strict=True))
                csv.writer(file).writerows([["file", *PATTERNS], *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the shipped models from their data.")
    parser.add_argument("data", type=Path, help="holds sd4-train, sd4-small and sd4-crops")
    parser.add_argument("models", nargs="*", help=f"any of {', '.join(NAMES)}; by default all")
    parser.add_argument(
        "--output", type=Path, default=SHIPPED_FOLDER, help="by default the shipped folder"
    )
    parser.add_argument(
        "--work", type=Path, help="keeps the networks, to resume from, and the out-of-fold answers"
    )
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if unknown := sorted(set(given.models) - set(NAMES)):
        parser.error(f"there is no model called {unknown[0]}")
    if given.seed < 0:
        parser.error("the seed must be 0 or more")

    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    with (
        saving.scratch_folder() as scratch,
        tqdm(total=1, bar_format=shape, miniters=0) as bar,
    ):

        def show(share: float, doing: str) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update(share - bar.n)

        work = given.work or scratch
        try:
            rebuild(given.data, given.models or NAMES, given.output, work, given.seed, show)
        except (TrainingError, UnreadableError, OSError) as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
