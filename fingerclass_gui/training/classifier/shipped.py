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
from fingerclass_gui.domain.progress import TrainingProgress, progress_part
from fingerclass_gui.engine.models import files
from fingerclass_gui.engine.models.archive import SUFFIX
from fingerclass_gui.engine.models.ensemble import CascadeStage, Ensemble, EnsembleMember
from fingerclass_gui.engine.models.heads import PATTERNS, softmax
from fingerclass_gui.training.classifier.calibration import (
    PatternScores,
    calibrate,
    single_stage_model,
)
from fingerclass_gui.training.classifier.dataset import FULL, TrainingPrint, assign_folds
from fingerclass_gui.training.classifier.heads import FITTERS, FeatureTable, feature_table

FOLDS = 4
STEPS = 4500  # some fifty views of each print: four minutes a network on one core
ZOOMS = (0.85, 0.93, 1.08, 1.17)  # one for each network of the second look, so that they differ
SETTLED_FROM = 0.9  # a second look hardly ever changes an answer as sure as this


class ShippedClassifiers:
    """Builds the models. Networks are kept in `work`, and those found there are not trained again.

    Each method returns a model, and its out-of-fold probabilities for the full-size prints.
    """

    def __init__(
        self,
        lessons: Sequence[TrainingPrint],
        seed: int,
        work: Path,
        progress: TrainingProgress,
        steps: int = STEPS,
    ) -> None:
        self._lessons, self._seed, self._work = lessons, seed, work
        self._progress, self._steps = progress, steps
        self._full = [lesson for lesson in lessons if lesson.collection == FULL]
        self._folds = assign_folds(self._full, FOLDS, seed)
        self._tables: dict[int, FeatureTable] = {}

    def build(self, kind: str) -> tuple[Ensemble, PatternScores]:
        if kind == "auto":
            return self._auto()
        members = (
            self._networks if kind == "cnn" else [self._head(kind, i) for i in range(FOLDS + 1)]
        )
        scores = self._out_of_fold(members)
        calibration = calibrate(scores, self._full)
        return single_stage_model(kind, members[FOLDS], calibration), softmax(
            calibration.gain * scores
        )

    def _auto(self) -> tuple[Ensemble, PatternScores]:
        """Out of fold, one network at each zoom stands in for the five: only it is a stranger."""
        networks = self._networks
        first = self._out_of_fold(networks)
        others = (self._out_of_fold([_zoomed(one, zoom) for one in networks]) for zoom in ZOOMS)
        second = np.mean([first, *others], axis=0)
        quick, full = calibrate(first, self._full), calibrate(second, self._full)
        settles = max(SETTLED_FROM, full.review_below)
        stages = (
            CascadeStage(
                "First look: one network on the ridge flow", (quick.gain,) + (0,) * FOLDS, settles
            ),
            CascadeStage(
                "Second look: five networks, each at its own scale",
                (full.gain / (FOLDS + 1),) * (FOLDS + 1),
                full.review_below,
            ),
        )
        members = (networks[FOLDS], *map(_zoomed, networks[:FOLDS], ZOOMS))
        first, second = softmax(quick.gain * first), softmax(full.gain * second)
        beliefs = np.where(first.max(axis=1, keepdims=True) >= settles, first, second)
        return Ensemble("auto", members, stages, full.reference_from), beliefs

    @cached_property
    def _networks(self) -> list[EnsembleMember]:
        from fingerclass_gui.training.classifier.network import train_member

        networks: list[EnsembleMember] = []
        for fold in range(FOLDS + 1):
            path = self._work / f"network-{self._seed}-{self._steps}-{fold}{SUFFIX}"
            if not path.exists():
                progress = self._part(f"Network {fold + 1} of {FOLDS + 1}")
                member = train_member(self._taught(fold), self._steps, [self._seed, fold], progress)
                saving.save_bytes(path, files.to_bytes(single_stage_model("cnn", member)))
            networks += files.load_model(str(path)).members
        return networks

    def _head(self, kind: str, fold: int) -> EnsembleMember:
        encoder, progress = (
            self._networks[fold].encoder,
            self._part(f"{kind} {fold + 1} of {FOLDS + 1}"),
        )
        if fold not in self._tables:
            self._tables[fold] = feature_table(
                encoder, self._taught(fold), [self._seed, fold], progress
            )
        return EnsembleMember(encoder, FITTERS[kind](self._tables[fold], self._seed, progress))

    def _taught(self, fold: int) -> list[TrainingPrint]:
        """The lessons of every collection, less the fingers of one fold; the last fold has none."""
        held = {self._full[i].finger for i in np.flatnonzero(self._folds == fold)}
        return [lesson for lesson in self._lessons if lesson.finger not in held]

    def _out_of_fold(self, members: Sequence[EnsembleMember]) -> PatternScores:
        scores = np.zeros((len(self._full), len(PATTERNS)))
        for fold, member in enumerate(members[:FOLDS]):
            for i in np.flatnonzero(self._folds == fold):
                scores[i] = member.scores(self._full[i].subject)
        return scores

    def _part(self, doing: str) -> TrainingProgress:
        return progress_part(self._progress, 0, 1, doing)


def _zoomed(member: EnsembleMember, zoom: float) -> EnsembleMember:
    window = member.encoder.window
    encoder = replace(member.encoder, window=replace(window, step=window.step / zoom))
    return replace(member, encoder=encoder)
