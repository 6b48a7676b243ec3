"""The learning paper's four classifiers as published, with and without its preprocessing.

    python -m benchmarks.paper_recipe DATA_FOLDER

They learn arch, loop and whorl from the whole frames of sd4-train and sd4-small, and are scored on
sd4-test, whose fingers are others. "Without" is resizing alone. It needs the `train` extra.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from torch import nn

from benchmarks.accuracy import labels, share
from fingerclass_gui.domain.classes import Basic, Pattern
from fingerclass_gui.domain.prints import Pixels, Print
from fingerclass_gui.engine import paper
from fingerclass_gui.engine.paper import feature_vector, preprocessed, resized
from fingerclass_gui.engine.pipeline import analyse
from fingerclass_gui.formats.images.read import read_images
from fingerclass_gui.training.classifier.dataset import PPI
from fingerclass_gui.training.denoiser import with_impulses
from fingerclass_gui.training.torch_layers import fast_arithmetic

SEED = 0
TREES, RATE, BATCH, EPOCHS = 2000, 0.01, 32, 100  # as published
CHANNELS = (8, 16, 32, 32, 32)  # the paper gives no sizes
PATIENCE = 5  # epochs with no better loss on a tenth of the training fingers
IMPULSES = 0.3  # of the pixels, for measuring the denoiser

Array = NDArray[Any]


def basic(pattern: str) -> int:
    return list(Basic).index(Pattern(pattern).primary.basic)


def read(data: Path, *names: str) -> tuple[list[dict[str, str]], list[Pixels]]:
    rows = [(name, row) for name in names for row in labels(data / name)]
    scales = {collection.name: ppi for collection, ppi in PPI.items()}
    prints = (read_images(data / name / row["file"], scales.get(name))[0] for name, row in rows)
    return [row for _, row in rows], list(map(without_writing, prints))


def without_writing(print_: Print) -> Pixels:
    """Paper in place of all but the print, since some cards have the class written on them."""
    mask = cv2.resize(analyse(print_).foreground.mask, (print_.width, print_.height))
    hull = np.zeros_like(mask)
    if mask.any():
        cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(mask)), (1,))
    return np.where(hull, print_.pixels, np.percentile(print_.pixels, 90)).astype(np.uint8)


def cnn(images: Array, truth: Array, fingers: Array, unseen: Array) -> Array:
    """Blocks of convolution, max-pooling and ReLU, stopped early."""
    torch.manual_seed(SEED)
    rng = np.random.default_rng(SEED)
    blocks: list[nn.Module] = []
    for given, made in zip((1, *CHANNELS), CHANNELS, strict=False):
        first = given == 1
        convolution = nn.Conv2d(1, made, 5, 2, 2) if first else nn.Conv2d(given, made, 3, 1, 1)
        blocks += [convolution, nn.MaxPool2d(2), nn.ReLU()]
    side = paper.SIDE >> (len(CHANNELS) + 1)
    net = nn.Sequential(*blocks, nn.Flatten(), nn.Linear(CHANNELS[-1] * side * side, len(Basic)))
    for module in net:
        if isinstance(module, nn.Conv2d):
            nn.init.kaiming_normal_(module.weight)
    net.to(memory_format=torch.channels_last)
    optimiser = torch.optim.SGD(net.parameters(), RATE, momentum=0.9)

    def scores(batch: Array) -> Any:
        levels = torch.from_numpy(batch)[:, None].float()
        with fast_arithmetic():
            return net((levels - levels.mean((2, 3), keepdim=True)) / 128).float()

    names = np.unique(fingers)
    held = np.isin(fingers, rng.choice(names, len(names) // 10, replace=False))
    targets = torch.from_numpy(truth)
    losses: list[float] = []
    while len(losses) < EPOCHS and (not losses or len(losses) - np.argmin(losses) <= PATIENCE):
        for rows in np.array_split(rng.permutation(np.flatnonzero(~held)), (~held).sum() // BATCH):
            optimiser.zero_grad()
            torch.autograd.backward(
                nn.functional.cross_entropy(scores(images[rows]), targets[rows])
            )
            optimiser.step()
        with torch.no_grad():
            losses.append(float(nn.functional.cross_entropy(scores(images[held]), targets[held])))
            if losses[-1] == min(losses):
                answers = scores(unseen).argmax(1).numpy()
    return np.asarray(answers)


def classifiers(
    images: Array, truth: Array, fingers: Array, unseen: Array
) -> Iterator[tuple[str, Callable[[], Array]]]:
    known, unknown = (np.array([feature_vector(one) for one in each]) for each in (images, unseen))
    machines = {
        "forest": RandomForestClassifier(TREES, criterion="gini", random_state=SEED),
        "svm": SVC(C=1, kernel="rbf", shrinking=True),
        **{f"knn, k = {k}": KNeighborsClassifier(k) for k in (1, 3, 5, 7)},
    }
    for name, machine in machines.items():
        yield name, partial(lambda one: one.fit(known, truth).predict(unknown), machine)
    yield "cnn", partial(cnn, images, truth, fingers, unseen)


def denoising(prints: list[Pixels]) -> None:
    """The peak signal to noise ratio after each step, against the clean equalised image."""
    rng, ratios = np.random.default_rng(SEED), []
    for small in map(resized, prints):
        spoilt = paper.equalised(with_impulses(small, IMPULSES, rng))
        filtered = paper.non_local_means(spoilt)
        steps = spoilt, filtered, paper.denoised(filtered)
        ratios.append([cv2.PSNR(paper.equalised(small), step) for step in steps])
    spoilt_db, filtered_db, network_db = np.mean(ratios, axis=0)
    print(
        f"{IMPULSES:.0%} impulses, dB: {spoilt_db:.1f}, NLM {filtered_db:.1f}, CNN {network_db:.1f}"
    )


def main(data: Path) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    taught, prints = read(data, "sd4-train", "sd4-small")
    # sd4-small has no left loops: a mirror makes half of its right ones into them.
    prints[::2] = [pixels[:, ::-1].copy() for pixels in prints[::2]]
    tested, test_prints = read(data, "sd4-test")
    truth = np.array([basic(row["pattern"]) for row in taught])
    fingers = np.array([row["finger"] for row in taught])
    first = np.array([basic(row["pattern"]) for row in tested])
    second = np.array([basic(row["reference"] or row["pattern"]) for row in tested])
    denoising(test_prints)
    for title, prepare in (("with preprocessing", preprocessed), ("without", resized)):
        print(title)
        images, unseen = (
            np.array([prepare(one) for one in each]) for each in (prints, test_prints)
        )
        for name, run in classifiers(images, truth, fingers, unseen):
            start = time.process_time()
            answers = run()
            print(f"  {name}, {time.process_time() - start:.0f} s")
            print("    strict        ", share(answers == first))
            print("    with reference", share((answers == first) | (answers == second)))
            # Each error is a false positive of one class and a false negative of another.
            print(f"    one against the rest {1 - 2 * np.mean(answers != first) / len(Basic):.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
