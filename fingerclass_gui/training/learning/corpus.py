"""The prints from which the shipped models learn. The test, flat and points sets are never read."""

import csv
from collections.abc import Iterator
from pathlib import Path

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.errors import TrainingError
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.engine.models.views import subject_of
from fingerclass_gui.formats.reading import read_file
from fingerclass_gui.training.generator import generate
from fingerclass_gui.training.learning.lessons import Collection, Lesson

# The full-size prints are few, but the only ones like those to be judged: each counts double.
FULL = Collection("sd4-train", share=0.15)
SMALL = Collection("sd4-small", share=0.27)
CROPS = Collection("sd4-crops", share=0.56, binary=True)
GENERATED = Collection("generated", share=0.02)
PPI = {FULL: 500.0, SMALL: 500 * 224 / 512, CROPS: 342.0}
GENERATED_SEEDS = range(1000, 1012)  # far from those of the samples and the tests

# What a second class can be, where a label says only that there is one.
_NEIGHBOURS = {
    Pattern.PLAIN_ARCH: (Pattern.TENTED_ARCH,),
    Pattern.TENTED_ARCH: (Pattern.PLAIN_ARCH, Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP),
    Pattern.LEFT_LOOP: (Pattern.TENTED_ARCH,),
    Pattern.RIGHT_LOOP: (Pattern.TENTED_ARCH,),
    Pattern.WHORL: (Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP),
}


def rows_of(folder: Path) -> list[dict[str, str]]:
    try:
        return list(csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()))
    except OSError as error:
        raise TrainingError(f"{error.filename} cannot be read: {error.strerror}.") from error


def read_corpus(data: Path) -> list[Lesson]:
    """The full-size prints come first, in the order of their labels."""
    lessons = [lesson for collection in PPI for lesson in _real(data, collection)]
    for secondary in Secondary:
        for seed in GENERATED_SEEDS:
            subject = subject_of(analyse(Print(generate(secondary, seed).pixels)))
            assert subject
            lessons.append(Lesson(subject, secondary.pattern, (), f"{secondary} {seed}", GENERATED))
    return lessons


def _real(data: Path, collection: Collection) -> Iterator[Lesson]:
    folder = data / collection.name
    for row in rows_of(folder):
        pattern = Pattern(row["pattern"])
        references = _NEIGHBOURS[pattern] if row.get("ambiguous") == "1" else ()
        if row.get("reference"):
            references = (Pattern(row["reference"]),)
        if subject := subject_of(analyse(read_file(folder / row["file"], PPI[collection])[0])):
            yield Lesson(subject, pattern, references, row["finger"], collection)
        elif collection is FULL:
            raise TrainingError(f"No print was found in {row['file']}.")
