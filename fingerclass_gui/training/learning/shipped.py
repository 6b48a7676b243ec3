"""The recipe of the shipped classifiers.

Each of four networks leaves out a quarter of the full-size fingers, and so gives those an honest
score, on which every model is calibrated. A fifth network sees all the fingers.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from fingerclass_gui import saving
from fingerclass_gui.engine.models import SUFFIX, files
from fingerclass_gui.engine.models.heads import PATTERNS, softmax
from fingerclass_gui.engine.models.members import Member
from fingerclass_gui.engine.models.model import Model, Stage
from fingerclass_gui.training.learning.assembly import single
from fingerclass_gui.training.learning.calibration import Scores, calibrate
from fingerclass_gui.training.learning.classifiers import FITTERS, Table, tabulate
from fingerclass_gui.training.learning.corpus import FULL
from fingerclass_gui.training.learning.folds import deal
from fingerclass_gui.training.learning.lessons import Lesson, Progress, part_of

FOLDS = 4
STEPS = 4500  # some fifty views of each print: four minutes a network on one core
ZOOMS = (0.85, 0.93, 1.08, 1.17)  # one for each network of the second look, so that they differ
SETTLED_FROM = 0.9  # a second look hardly ever changes an answer as sure as this


class Recipe:
    """Builds the models. Networks are kept in `work`, and those found there are not trained again.

    Each method returns a model, and its out-of-fold probabilities for the full-size prints.
    """

    def __init__(
        self,
        lessons: Sequence[Lesson],
        seed: int,
        work: Path,
        progress: Progress,
        steps: int = STEPS,
    ) -> None:
        self._lessons, self._seed, self._work = lessons, seed, work
        self._progress, self._steps = progress, steps
        self._full = [lesson for lesson in lessons if lesson.collection == FULL]
        self._folds = deal(self._full, FOLDS, seed)
        self._tables: dict[int, Table] = {}

    def build(self, kind: str) -> tuple[Model, Scores]:
        if kind == "auto":
            return self._auto()
        members = (
            self._networks if kind == "cnn" else [self._head(kind, i) for i in range(FOLDS + 1)]
        )
        scores = self._out_of_fold(members)
        calibration = calibrate(scores, self._full)
        return single(kind, members[FOLDS], calibration), softmax(calibration.gain * scores)

    def _auto(self) -> tuple[Model, Scores]:
        """Out of fold, one network at each zoom stands in for the five: only it is a stranger."""
        networks = self._networks
        first = self._out_of_fold(networks)
        others = (self._out_of_fold([_zoomed(one, zoom) for one in networks]) for zoom in ZOOMS)
        second = np.mean([first, *others], axis=0)
        quick, full = calibrate(first, self._full), calibrate(second, self._full)
        settles = max(SETTLED_FROM, full.review_below)
        stages = (
            Stage(
                "First look: one network on the ridge flow", (quick.gain,) + (0,) * FOLDS, settles
            ),
            Stage(
                "Second look: five networks, each at its own scale",
                (full.gain / (FOLDS + 1),) * (FOLDS + 1),
                full.review_below,
            ),
        )
        members = (networks[FOLDS], *map(_zoomed, networks[:FOLDS], ZOOMS))
        first, second = softmax(quick.gain * first), softmax(full.gain * second)
        beliefs = np.where(first.max(axis=1, keepdims=True) >= settles, first, second)
        return Model("auto", members, stages, full.reference_from), beliefs

    @cached_property
    def _networks(self) -> list[Member]:
        from fingerclass_gui.training.learning.networks import train_member

        networks: list[Member] = []
        for fold in range(FOLDS + 1):
            path = self._work / f"network-{self._seed}-{self._steps}-{fold}{SUFFIX}"
            if not path.exists():
                progress = self._part(f"Network {fold + 1} of {FOLDS + 1}")
                member = train_member(self._taught(fold), self._steps, [self._seed, fold], progress)
                saving.save_bytes(path, files.to_bytes(single("cnn", member)))
            networks += files.load_model(str(path)).members
        return networks

    def _head(self, kind: str, fold: int) -> Member:
        encoder, progress = (
            self._networks[fold].encoder,
            self._part(f"{kind} {fold + 1} of {FOLDS + 1}"),
        )
        if fold not in self._tables:
            self._tables[fold] = tabulate(encoder, self._taught(fold), [self._seed, fold], progress)
        return Member(encoder, FITTERS[kind](self._tables[fold], self._seed, progress))

    def _taught(self, fold: int) -> list[Lesson]:
        """The lessons of every collection, less the fingers of one fold; the last fold has none."""
        held = {self._full[i].finger for i in np.flatnonzero(self._folds == fold)}
        return [lesson for lesson in self._lessons if lesson.finger not in held]

    def _out_of_fold(self, members: Sequence[Member]) -> Scores:
        scores = np.zeros((len(self._full), len(PATTERNS)))
        for fold, member in enumerate(members[:FOLDS]):
            for i in np.flatnonzero(self._folds == fold):
                scores[i] = member.scores(self._full[i].subject)
        return scores

    def _part(self, doing: str) -> Progress:
        return part_of(self._progress, 0, 1, doing)


def _zoomed(member: Member, zoom: float) -> Member:
    window = member.encoder.window
    encoder = replace(member.encoder, window=replace(window, step=window.step / zoom))
    return replace(member, encoder=encoder)
