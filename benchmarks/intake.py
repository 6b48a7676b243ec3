"""Scale, splitting and the checks on real prints: `python -m benchmarks.intake SHARED`.

SHARED holds `data/` and `formats/`. `--test` adds sd4-test, which is only for measuring.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from fingerclass_gui import api
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.scale import STANDARD_PPI, PpiSource
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.scale import with_scale
from fingerclass_gui.engine.splitting.split import split

IMAGES = {".wsq", ".png", ".jpg"}
RESCALED_PRINTS = 100
SMALL_PRINTS = 250
FALSE_TAGS = {300: (500, 1000), 500: (300, 1000), 1000: (300, 500)}


def prints_in(folder: Path, most: int | None = None) -> Iterator[Print]:
    """The images of a folder at 500 ppi, or `most` of them evenly spaced."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix in IMAGES)
    for path in paths[:: max(1, len(paths) // most)][:most] if most else paths:
        yield from api.read_prints(path, STANDARD_PPI)


def tagged(print_: Print, tag: float | None) -> Print:
    """As the reader gives it. Tags of 72 and 96 count as none."""
    source = PpiSource.FILE if tag else PpiSource.ASSUMED
    return replace(print_, ppi=tag or STANDARD_PPI, ppi_source=source)


def rescaled(print_: Print, ppi: float) -> Print:
    how, factor = cv2.INTER_AREA if ppi < print_.ppi else cv2.INTER_CUBIC, ppi / print_.ppi
    pixels = cv2.resize(print_.pixels, None, fx=factor, fy=factor, interpolation=how)
    return replace(print_, pixels=np.asarray(pixels, np.uint8), ppi=ppi)


def verdicts(image: Print) -> list[Verdict]:
    return [api.classify(print_) for print_ in split(with_scale(image))]


def report_refusals(name: str, prints: Sequence[Print]) -> None:
    counts: Counter[str] = Counter()
    seconds = 0.0
    for print_ in prints:
        start = time.process_time()
        found = split(scaled := with_scale(tagged(print_, STANDARD_PPI)))
        seconds += time.process_time() - start
        verdict = api.classify(found[0])
        counts["rescaled"] += scaled.ppi != STANDARD_PPI
        counts["rescaled if untagged"] += with_scale(tagged(print_, None)).ppi != STANDARD_PPI
        counts["split"] += found[0] is not scaled
        counts["weak"] += any("evidence is weak" in doubt for doubt in verdict.doubts)
        counts["refused"] += bool(verdict.reason)
        counts["of them as tips"] += "no pattern area" in (verdict.reason or "")
    print(f"{name}, {len(prints)} prints, {1000 * seconds / len(prints):.2f} ms: {dict(counts)}")


def report_rescaling(name: str, prints: Sequence[Print]) -> None:
    sure = [(p, verdict) for p in prints if not (verdict := api.classify(p)).needs_review]
    sure = sure[:: max(1, len(sure) // RESCALED_PRINTS)][:RESCALED_PRINTS]
    print(f"{name}, {len(sure)} unflagged prints: same pattern, same secondary, true scale")
    for ppi, false_tags in FALSE_TAGS.items():
        for tag in (ppi, *false_tags, None):
            kept = np.zeros(3, int)
            for print_, before in sure:
                image = with_scale(tagged(rescaled(print_, ppi), tag))
                after, *more = map(api.classify, split(image))
                same = after.pattern == before.pattern, after.secondary == before.secondary
                kept += (same[0] and not more, same[1] and not more, image.ppi == ppi)
            print(f"  {ppi} ppi tagged {tag}: {kept.tolist()}")


def report_small(folder: Path) -> None:
    images = [with_scale(tagged(print_, None)) for print_ in prints_in(folder, SMALL_PRINTS)]
    found = [verdicts(image) for image in images]
    lost = sum(len(each) > 1 or not each[0].secondary for each in found)
    scales = np.percentile([image.ppi for image in images], [5, 50, 95]).tolist()
    print(f"{folder.name} untagged: {lost} of {len(found)} refused or split; ppi {scales}")


def report_splitting(folder: Path) -> None:
    for path in sorted([*folder.glob("an2/*"), *folder.glob("wsq/*.wsq"), *folder.glob("fbi*/*")]):
        results = list(api.classify_files([path]))
        answers = (
            f"{r.source.position or ''}:{r.verdict.secondary}{'?' * r.verdict.needs_review}"
            for r in results
            if r.source and r.verdict
        )
        print(f"{path.name}: {len(results)}", *answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_args()
    data = arguments.shared / "data"
    for name in ("sd4-train", "flat"):
        report_refusals(name, prints := list(prints_in(data / name)))
        report_rescaling(name, prints)
    report_small(data / "sd4-small")
    report_splitting(arguments.shared / "formats")
    if arguments.test:
        report_refusals("sd4-test", list(prints_in(data / "sd4-test")))


if __name__ == "__main__":
    main()
