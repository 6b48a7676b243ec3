"""The shipped classifiers' own figures, before the rules have any say.

    python -m benchmarks.models DATA_FOLDER [--out-of-fold WORK_FOLDER] [--test]

WORK_FOLDER is the one in which the rebuild left its out-of-fold answers. The test set is scored
only on request, so that it stays out of sight while a model is being changed.
"""

import argparse
import csv
import itertools
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy import LEVELS, MIRRORED, labels, share
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.engine.models.ensemble import StagePrediction
from fingerclass_gui.engine.models.files import SHIPPED_NAMES, load_model
from fingerclass_gui.engine.pipeline import analyse
from fingerclass_gui.formats.images.read import read_images

TILT = 30  # degrees
BANDS = (0.0, 0.6, 0.8, 0.95, 1.01)  # of confidence
Row = dict[str, str]


def right(row: Row, answer: Pattern, classes: int = 5, *, strict: bool = False) -> bool:
    truths = [row["pattern"]] if strict else [row["pattern"], row["reference"]]
    return LEVELS[classes](answer) in {LEVELS[classes](Pattern(one)) for one in truths if one}


def report(title: str, rows: list[Row], looks: list[StagePrediction]) -> None:
    pairs = list(zip(rows, looks, strict=True))
    print(title)
    for classes in LEVELS:
        for strict, words in ((False, "with reference"), (True, "strict        ")):
            hits = (right(row, look.pattern, classes, strict=strict) for row, look in pairs)
            print(f"  {classes} classes, {words}", share(hits))
    print("  doubtful       ", share(not look.settled for look in looks))
    print("  the rest, right", share(right(row, one.pattern) for row, one in pairs if one.settled))
    for low, high in itertools.pairwise(BANDS):
        if band := [(row, look) for row, look in pairs if low <= look.confidence < high]:
            said = np.mean([look.confidence for _, look in band])
            hits = (right(row, look.pattern, strict=True) for row, look in band)
            print(f"  said {said:.1%} sure, strictly right", share(hits))


def out_of_fold(data: Path, work: Path) -> None:
    rows = labels(data / "sd4-train")
    for name in SHIPPED_NAMES:
        threshold = load_model(name).stages[-1].threshold
        answers = csv.DictReader((work / f"{name}.csv").read_text("utf-8").splitlines())
        found = {one["file"]: {p: float(one[p]) for p in Pattern} for one in answers}
        report(
            f"{name}, out of fold",
            rows,
            [StagePrediction("", found[r["file"]], threshold) for r in rows],
        )


def tilted(print_: Print, degrees: float) -> Print:
    """Turned on a canvas that holds all of it."""
    paper, margin = int(np.percentile(print_.pixels, 95)), max(print_.pixels.shape) // 4
    padded = np.pad(print_.pixels, margin, constant_values=paper)
    rows, columns = padded.shape
    turn = cv2.getRotationMatrix2D((columns / 2, rows / 2), degrees, 1)
    pixels = cv2.warpAffine(
        padded, turn, (columns, rows), None, cv2.INTER_CUBIC, borderValue=(paper,)
    )
    return Print(np.asarray(pixels), print_.ppi)


def held_out(folder: Path) -> None:
    rows = labels(folder)
    prints = [read_images(folder / row["file"], 500)[0] for row in rows]
    analyses = [analyse(print_) for print_ in prints]
    for name in SHIPPED_NAMES:
        model = load_model(name)
        predictions = [model.predict(analysis) for analysis in analyses]
        report(f"{name}, {folder.name}", rows, [one.stages[-1] for one in predictions])
        start = time.process_time()
        looks = [len(model.predict(analysis).stages) for analysis in analyses]
        print(f"  {(time.process_time() - start) * 1000 / len(rows):.2f} ms a print")
        print("  given a second look", share(count > 1 for count in looks))

    predict = load_model("auto").predict
    for degrees in (-TILT, TILT):
        answers = (predict(analyse(tilted(print_, degrees))).pattern for print_ in prints)
        print(f"auto, tilted {degrees}°", share(map(right, rows, answers)))
    upright = (predict(analysis).pattern for analysis in analyses)
    flipped = (predict(analyse(Print(one.pixels[:, ::-1].copy()))).pattern for one in prints)
    print(
        "auto, mirrored",
        share(MIRRORED.get(a, a) is b for a, b in zip(upright, flipped, strict=True)),
    )


def flat(folder: Path) -> None:
    fingers, predict = defaultdict(list), load_model("auto").predict
    for path in sorted(folder.iterdir()):
        fingers[path.name.rpartition("_")[0]].append(predict(analyse(read_images(path)[0])))
    pairs = [pair for one in fingers.values() for pair in itertools.combinations(one, 2)]
    same = [(a.pattern.primary is b.pattern.primary, a.doubtful or b.doubtful) for a, b in pairs]
    print(f"auto, {folder.name}")
    print("  pairs agreeing  ", share(agree for agree, _ in same))
    print("  neither doubtful", share(agree for agree, doubtful in same if not doubtful))
    print("  doubtful        ", share(one.doubtful for each in fingers.values() for one in each))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--out-of-fold", type=Path)
    parser.add_argument("--test", action="store_true")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    if given.out_of_fold:
        out_of_fold(given.data, given.out_of_fold)
    for folder in sorted((given.data / "flat").iterdir()):
        flat(folder)
    if given.test:
        held_out(given.data / "sd4-test")


if __name__ == "__main__":
    main()
