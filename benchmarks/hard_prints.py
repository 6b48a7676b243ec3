"""The verdicts on prints that are turned, cut, small or on paper, and on grounds with no print.

    python -m benchmarks.hard_prints DATA_FOLDER SET [PART...] [--limit N] [--failures]

Each is made from a print of a labelled set such as sd4-train, and read from a file's bytes.
`field` compares with pyfing, if it is installed: pip install pyfing keras torch
"""

import argparse
import importlib.util
import io
import os
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image

from benchmarks.accuracy import LEVELS, labels, share, tilted
from benchmarks.made_grounds import SIDE, Plane, grounds
from benchmarks.made_latents import MadeLatent, make_latent
from fingerclass_gui import api
from fingerclass_gui.api import Pattern, Print
from fingerclass_gui.engine.ridges.grid import CELL
from fingerclass_gui.engine.ridges.learned import learned_flow

KEPT = (0.30, 0.48)  # of the frame, in a cut print
SIDES = ("top", "right", "bottom", "left")
SENSORS = ((192, 192), (256, 288))  # px across and down
TURN_TOLERANCE = 30.0  # degrees
GROUNDS_OF_A_KIND = 12

Record = dict[str, Any]


@dataclass
class Source:
    """A clean print with its classes, the first of them and any reference."""

    path: Path
    truths: list[Pattern]

    @cached_property
    def print(self) -> Print:
        return api.read_prints(self.path)[0]

    @cached_property
    def latent(self) -> MadeLatent:
        return make_latent(self.print.pixels, self.seed)

    @property
    def seed(self) -> int:
        return zlib.crc32(self.path.stem.encode())

    @property
    def finger(self) -> str:
        return self.path.stem[1:]


class Outcome(NamedTuple):
    """The result for a file made from `source`, which `turn` degrees would set upright."""

    source: Source
    record: Record
    turn: float = 0.0

    def among(self, patterns: Iterable[str | None], classes: int) -> bool:
        truths = set(map(LEVELS[classes], self.source.truths))
        return any(LEVELS[classes](Pattern(each)) in truths for each in patterns if each)

    def right(self, classes: int) -> bool:
        return self.among([self.record["pattern"]], classes)

    @property
    def named(self) -> list[str | None]:
        """The class that was given, and its references."""
        return [self.record["pattern"], *self.record["references"]]

    @property
    def sure(self) -> bool:
        return not self.record["needs_review"]

    @property
    def turn_is_right(self) -> bool:
        found = self.record["upright_turn"]
        return found is not None and abs((found - self.turn + 180) % 360 - 180) <= TURN_TOLERANCE

    def __str__(self) -> str:
        said = " ".join(str(each) for each in self.named if each) or self.record["reason"]
        turns = f"turn {self.turn:.0f}, found {self.record['upright_turn']}"
        truth, sure = " ".join(self.source.truths), "SURE" if self.sure else "flagged"
        return f"{self.source.path.stem} ({truth}): {said}, {sure}, {turns}"


def as_png(pixels: Plane) -> bytes:
    Image.fromarray(pixels).save(stream := io.BytesIO(), "PNG", dpi=(500, 500), compress_level=1)
    return stream.getvalue()


def prints_in(file: bytes) -> list[Print]:
    """The prints that the product finds in a file, the largest first."""
    return sorted(api.decode_prints(file, "made").images, key=lambda print_: -print_.pixels.size)


def record_of(print_: Print) -> Record:
    return api.to_record(api.Result("made", print_.source, api.classify(print_)))


def outcome(source: Source, file: bytes, turn: float = 0.0) -> Outcome:
    print_ = prints_in(file)[0]
    box = print_.region.box
    return Outcome(source, record_of(print_), turn - (box.turn if box else 0))


@dataclass
class Benchmark:
    """The parts, on `sources`, which are some of `everyone`."""

    everyone: list[Source]
    sources: list[Source]
    failures: bool
    peer_limit: int

    def upright(self) -> None:
        self._report("upright", [outcome(one, one.path.read_bytes()) for one in self.sources])

    def turned(self) -> None:
        outcomes = []
        for one in self.sources:
            angle = np.random.default_rng([one.seed, 1]).uniform(-180, 180)
            outcomes.append(outcome(one, as_png(tilted(one.print, angle).pixels), -angle))
        self._report("at any angle", outcomes)

    def cut(self) -> None:
        for quarters, side in enumerate(SIDES):
            outcomes = []
            for one in self.sources:
                kept = np.random.default_rng([one.seed, 2, quarters]).uniform(*KEPT)
                pixels = np.rot90(one.print.pixels, quarters)
                part = np.rot90(pixels[: round(kept * len(pixels))], -quarters)
                outcomes.append(outcome(one, as_png(part)))
            self._report(f"cut to under half, the {side} kept", outcomes, partial=True)

    def small(self) -> None:
        """Frames round the cores, or round the middle of a print that has none."""
        for size in SENSORS:
            outcomes = []
            for one in self.sources:
                whole = np.array([one.print.width, one.print.height])
                cores = [(core.x, core.y) for core in api.classify(one.print).cores]
                middle = np.mean(cores, axis=0) if cores else whole / 2
                middle += np.random.default_rng([one.seed, 3]).uniform(-25, 25, 2)
                x, y = (middle - np.divide(size, 2)).clip(0, whole - size).astype(int)
                part = one.print.pixels[y : y + size[1], x : x + size[0]]
                outcomes.append(outcome(one, as_png(part)))
            self._report(f"a sensor of {size[0]} x {size[1]}", outcomes, partial=True)

    def latents(self) -> None:
        outcomes = [outcome(one, one.latent.file, one.latent.turn) for one in self.sources]
        self._report("made latents", outcomes)

    def mates(self) -> None:
        """Each latent against every clean print of the set but the one that it was made from."""
        fingers = [one.finger for one in self.everyone]
        probes, firsts = [one for one in self.sources if fingers.count(one.finger) > 1], []
        with (
            tempfile.TemporaryDirectory() as folder,
            api.Gallery.create(Path(folder, "a.fpgallery")) as gallery,
        ):
            ids = {}
            for one in self.everyone:
                (added,) = api.enrol_print(gallery, one.print, api.Finger(one.finger, 1)).added
                ids[one.path] = added.id
            for one in probes:
                found = api.query(gallery, prints_in(one.latent.file)[0], without=ids[one.path])
                ranked = [each.finger.subject for each in found.candidates]
                firsts.append(ranked[:1] == [one.finger])
                if self.failures and not firsts[-1]:
                    rank = ranked.index(one.finger) + 1 if one.finger in ranked else "not listed"
                    print(f"    {one.path.stem}: {rank}")
        print(f"made latents, the mate first of {len(fingers) - 1} prints", share(firsts))

    def grounds(self) -> None:
        classed = []
        for name, file in grounds(min(len(self.sources), GROUNDS_OF_A_KIND)):
            records = [record for record in map(record_of, prints_in(file)) if record["pattern"]]
            classed.append(bool(records))
            for record in records if self.failures else ():
                print(f"    {name}: {record['pattern']}, {record['confidence']}")
        print("grounds with no print that get a class", share(classed))

    def field(self) -> None:
        """The error against the clean print's field, where the latent has ridges."""
        sides: dict[str, Callable[[Print], Plane]] = {
            "the whole analysis": lambda image: api.analyse(image).field,
            "the network alone": lambda image: learned_flow(image.pixels.astype(np.float32))[0],
        }
        sources = self.sources
        if importlib.util.find_spec("pyfing") and self.peer_limit:
            sides["pyfing SUFS + SNFOE"], sources = _pyfing(), sources[: self.peer_limit]
        images = [api.decode_image(one.latent.file, "made", 0, 500) for one in sources]
        truths = [true_field(one.print, one.latent) for one in sources]
        print(f"the field of {len(sources)} made latents")
        for name, work in sides.items():
            work(images[0])
            start = time.process_time()
            fields = [work(image) for image in images]
            milliseconds = (time.process_time() - start) * 1000 / len(images)
            errors = [_errors(*pair) for pair in zip(fields, truths, strict=True)]
            mean = np.mean([each.mean() for each in errors])
            rms = np.mean([np.sqrt(np.mean(each**2)) for each in errors])
            print(f"  {name}: mean error {mean:.1f}°, RMS {rms:.1f}°, {milliseconds:.0f} ms")

    def _report(self, title: str, outcomes: list[Outcome], *, partial: bool = False) -> None:
        """Right is with the reference. A partial print fails only if its class is not named."""
        print(title)
        for classes in 5, 4:
            print(f"  {classes} classes      ", share(one.right(classes) for one in outcomes))
            wrong = (one.sure and not one.right(classes) for one in outcomes)
            print("    sure and wrong", share(wrong))
        classed = [one for one in outcomes if one.record["pattern"]]
        print("  sure           ", share(one.sure for one in outcomes))
        print("  given a class  ", share(bool(one.record["pattern"]) for one in outcomes))
        print("    truth named  ", share(one.among(one.named, 4) for one in classed))
        print("  turn within 30°", share(one.turn_is_right for one in outcomes))
        for one in outcomes if self.failures else ():
            if partial:
                failed = one in classed and not one.among(one.named[: 1 if one.sure else None], 4)
            else:
                failed = not one.right(4) or not one.turn_is_right
            if failed:
                print(f"    {one}")


def true_field(clean: Print, latent: MadeLatent) -> Plane:
    """The clean print's field on the latent's cells, and zero where either has no ridges."""
    analysis, cells = api.analyse(clean), (SIDE // CELL, SIDE // CELL)
    field = analysis.field * analysis.foreground.mask * np.exp(2j * np.radians(latent.turn))
    planes = cv2.resize(np.dstack([field.real, field.imag]), (clean.width, clean.height))
    planes = cv2.warpAffine(planes, latent.matrix, (SIDE, SIDE)) * latent.mask[..., None]
    planes = cv2.resize(planes, cells, interpolation=cv2.INTER_AREA)
    return np.asarray(planes[..., 0] + 1j * planes[..., 1])


def _errors(field: Plane, truth: Plane) -> Plane:
    """Degrees, on the cells that have a truth. No answer counts as a guess would: 45°."""
    errors = np.abs(np.angle(field * truth.conj(), deg=True)) / 2
    return np.asarray(np.where(field == 0, 45.0, errors)[truth != 0])


def _pyfing() -> Callable[[Print], Plane]:
    os.environ["KERAS_BACKEND"] = "torch"
    import pyfing
    import torch

    torch.set_grad_enabled(False)

    def field(image: Print) -> Plane:
        mask = pyfing.fingerprint_segmentation(image.pixels, method="SUFS")
        radians = pyfing.orientation_field_estimation(image.pixels, mask, method="SNFOE")
        return np.asarray(np.exp(-2j * radians[CELL // 2 :: CELL, CELL // 2 :: CELL]))

    return field


PARTS = ("upright", "turned", "cut", "small", "latents", "mates", "grounds", "field")


def sources_in(folder: Path) -> list[Source]:
    """A labelled set's prints, in a shuffled order that is always the same."""
    sources = [
        Source(
            folder / row["file"],
            [Pattern(row[key]) for key in ("pattern", "reference") if row[key]],
        )
        for row in labels(folder)
    ]
    return sorted(sources, key=lambda source: source.seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("set")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--limit", type=int, help="use only so many prints")
    parser.add_argument("--peer-limit", type=int, default=40, help="latents given to pyfing")
    parser.add_argument("--failures", action="store_true", help="print each failure")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    cv2.setNumThreads(1)
    everyone = sources_in(options.data / options.set)
    benchmark = Benchmark(everyone, everyone[: options.limit], options.failures, options.peer_limit)
    for part in options.parts or PARTS:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
