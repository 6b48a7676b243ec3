"""Fitting a model to one's own labelled prints, starting from the shipped network."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.errors import TrainingError
from fingerclass_gui.domain.settings import TRAINABLE
from fingerclass_gui.engine.models import Model, files
from fingerclass_gui.engine.models.heads import PATTERNS, softmax
from fingerclass_gui.engine.models.members import Member
from fingerclass_gui.training.learning.assembly import single
from fingerclass_gui.training.learning.calibration import calibrate
from fingerclass_gui.training.learning.classifiers import FITTERS, tabulate
from fingerclass_gui.training.learning.extras import require_package
from fingerclass_gui.training.learning.folds import deal
from fingerclass_gui.training.learning.intake import check_enough, finger_of, take_in
from fingerclass_gui.training.learning.lessons import Example, Lesson, Progress, part_of, silent

KINDS = tuple(kind.value for kind in TRAINABLE)
PACKAGES = {"forest": "sklearn", "svm": "sklearn", "cnn": "torch"}
FOLDS = 5
STEPS_A_PRINT = 0.3  # some twenty views of each
STEPS = (40, 600)  # the least and the most: from seconds to under a minute a fold
READ, MEASURED = 0.15, 0.3  # shares of the progress
SEEN_BEFORE = (
    "The model starts from the shipped network, which learned from NIST Special Database 4. "
    "If these prints are from there, the validation flatters it."
)

# Fits a member to the lessons that are marked.
_Learner = Callable[[NDArray[np.bool_], Progress], Member]


class HeldOut(NamedTuple):
    """An example's probabilities, from a model fitted without its finger."""

    example: int
    probabilities: dict[Pattern, float]


@dataclass(frozen=True)
class Fitted:
    """`model` learned from every usable example; `validation` holds each of them once."""

    model: Model
    validation: tuple[HeldOut, ...]
    seconds: float
    notes: tuple[str, ...]

    def to_bytes(self) -> bytes:
        """The content of a file that `load_model` reads."""
        return files.to_bytes(self.model)


def fit(
    examples: Sequence[Example], kind: str, *, seed: int = 0, progress: Progress = silent
) -> Fitted:
    """Fit and cross-validate a model of one of KINDS.

    Raises TrainingError if that cannot be done, and lets through whatever `progress` raises.
    """
    started = time.perf_counter()
    if kind not in KINDS:
        raise TrainingError(f"The kind of model must be one of {', '.join(KINDS)}, not {kind!r}.")
    if seed < 0:
        raise TrainingError(f"The seed must be 0 or more, not {seed}.")
    if kind in PACKAGES:
        require_package(PACKAGES[kind], kind)
    check_enough((finger_of(example, i), example.pattern) for i, example in enumerate(examples))
    usable, notes = take_in(examples, part_of(progress, 0, READ, "Reading the prints"))
    lessons = list(usable.values())
    check_enough(((lesson.finger, lesson.pattern) for lesson in lessons), skipped=len(notes))

    learn = _learner(kind, lessons, seed, part_of(progress, READ, MEASURED, "Measuring the prints"))
    folds, scores = deal(lessons, FOLDS, seed), np.zeros((len(lessons), len(PATTERNS)))
    marks = np.linspace(MEASURED, 1, FOLDS + 2).tolist()
    for fold in range(FOLDS):
        part = part_of(progress, marks[fold], marks[fold + 1], f"Validating, {fold + 1} of {FOLDS}")
        member = learn(folds != fold, part)
        for i in np.flatnonzero(folds == fold):
            part(1, "")
            scores[i] = member.scores(lessons[i].subject)
    member = learn(folds >= 0, part_of(progress, marks[-2], 1, "Fitting the model"))
    calibration = calibrate(scores, lessons)
    beliefs = softmax(calibration.gain * scores).tolist()
    validation = tuple(
        HeldOut(index, dict(zip(PATTERNS, belief, strict=True)))
        for index, belief in zip(usable, beliefs, strict=True)
    )

    if unnamed := sum(not examples[index].finger for index in usable):
        notes.append(
            f"Prints with no finger named: {unnamed}. Each was taken for a finger of its own; "
            "if some are of one finger, the validation flatters the model."
        )
    progress(1, "Done")
    model = single(kind, member, calibration)
    return Fitted(model, validation, time.perf_counter() - started, (*notes, SEEN_BEFORE))


def _learner(kind: str, lessons: list[Lesson], seed: int, progress: Progress) -> _Learner:
    (start,) = files.load_model("cnn").members
    if kind == "cnn":
        from fingerclass_gui.training.learning.networks import train_member

        steps = int(np.clip(STEPS_A_PRINT * len(lessons), *STEPS))
        return lambda marked, part: train_member(
            [lessons[i] for i in np.flatnonzero(marked)], steps, [seed], part, start
        )
    table = tabulate(start.encoder, lessons, [seed], progress)
    return lambda marked, part: Member(
        start.encoder, FITTERS[kind](table.rows_of(marked), seed, part)
    )
