"""How the shipped classifiers are built.

Each of four networks leaves out a quarter of the full-size fingers, and so gives those an honest
score, on which every model is calibrated. A fifth network sees all the fingers.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from fingerclass_gui import saving
from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.models import files
from fingerclass_gui.engine.models.archive import SUFFIX
from fingerclass_gui.engine.models.ensemble import CascadeStage, Ensemble, EnsembleMember
from fingerclass_gui.engine.models.heads import PATTERNS, softmax
from fingerclass_gui.training.classifier import calibration
from fingerclass_gui.training.classifier.calibration import PatternScores, calibrate
from fingerclass_gui.training.classifier.dataset import FULL, TrainingPrint, assign_folds
from fingerclass_gui.training.classifier.heads import FITTERS, FeatureTable, feature_table

FOLDS = 4
STEPS = 4500  # some fifty views of each print: four minutes a network on one core
ZOOMS = (0.85, 0.93, 1.08, 1.17)  # one for each network of the second look, so that they differ
SETTLED_FROM = 0.9  # a second look hardly ever changes an answer as sure as this
FIRST_STAGE = "First look: one network on the ridge flow"
SECOND_STAGE = "Second look: five networks, each at its own scale"


class ShippedClassifiers:
    """Builds the models. Networks are kept in `work`; those found there are not trained again."""

    def __init__(
        self,
        prints: Sequence[TrainingPrint],
        seed: int,
        work: Path,
        progress: TrainingProgress,
        steps: int = STEPS,
    ) -> None:
        self._prints, self._seed, self._work = prints, seed, work
        self._progress, self._steps = progress, steps
        self._full = [print_ for print_ in prints if print_.collection == FULL]
        self._folds = assign_folds(self._full, FOLDS, seed)
        self._tables: dict[int, FeatureTable] = {}

    def build(self, kind: str) -> tuple[Ensemble, PatternScores]:
        """A model, and its out-of-fold probabilities for the full-size prints."""
        if kind == "auto":
            return self._auto()
        members = self._networks
        if kind != "cnn":
            members = [self._head(kind, fold) for fold in range(FOLDS + 1)]
        scores = self._out_of_fold(members)
        fitted = calibrate(scores, self._full)
        model = calibration.single_stage_model(kind, members[FOLDS], fitted)
        return model, softmax(fitted.gain * scores)

    def _auto(self) -> tuple[Ensemble, PatternScores]:
        """The cascade. Out of fold, the one network that has not seen a print plays all five."""
        networks = self._networks
        first = self._out_of_fold(networks)
        others = (self._out_of_fold([_zoomed(one, zoom) for one in networks]) for zoom in ZOOMS)
        second = np.mean([first, *others], axis=0)
        quick, full = calibrate(first, self._full), calibrate(second, self._full)
        settles = max(SETTLED_FROM, full.review_below)
        one, every = (quick.gain,) + (0,) * FOLDS, (full.gain / (FOLDS + 1),) * (FOLDS + 1)
        stages = (
            CascadeStage(FIRST_STAGE, one, settles),
            CascadeStage(SECOND_STAGE, every, full.review_below),
        )
        members = (networks[FOLDS], *map(_zoomed, networks[:FOLDS], ZOOMS))
        first, second = softmax(quick.gain * first), softmax(full.gain * second)
        probabilities = np.where(first.max(axis=1, keepdims=True) >= settles, first, second)
        return Ensemble("auto", members, stages, full.reference_from), probabilities

    @cached_property
    def _networks(self) -> list[EnsembleMember]:
        from fingerclass_gui.training.classifier.network import train_member

        networks: list[EnsembleMember] = []
        for fold in range(FOLDS + 1):
            path = self._work / f"network-{self._seed}-{self._steps}-{fold}{SUFFIX}"
            if not path.exists():
                progress = self._progress_of(f"Network {fold + 1} of {FOLDS + 1}")
                prints, seed = self._training_set(fold), [self._seed, fold]
                member = train_member(prints, self._steps, seed, progress)
                model = calibration.single_stage_model("cnn", member)
                saving.save_bytes(path, files.to_bytes(model))
            networks += files.load_model(str(path)).members
        return networks

    def _head(self, kind: str, fold: int) -> EnsembleMember:
        encoder, seed = self._networks[fold].encoder, [self._seed, fold]
        progress = self._progress_of(f"{kind} {fold + 1} of {FOLDS + 1}")
        if fold not in self._tables:
            self._tables[fold] = feature_table(encoder, self._training_set(fold), seed, progress)
        return EnsembleMember(encoder, FITTERS[kind](self._tables[fold], self._seed, progress))

    def _training_set(self, fold: int) -> list[TrainingPrint]:
        """The prints of every collection, less the fingers of one fold; the last fold has none."""
        held = {self._full[i].group for i in np.flatnonzero(self._folds == fold)}
        return [print_ for print_ in self._prints if print_.group not in held]

    def _out_of_fold(self, members: Sequence[EnsembleMember]) -> PatternScores:
        scores = np.zeros((len(self._full), len(PATTERNS)))
        for fold, member in enumerate(members[:FOLDS]):
            for i in np.flatnonzero(self._folds == fold):
                scores[i] = member.scores(self._full[i].model_input)
        return scores

    def _progress_of(self, doing: str) -> TrainingProgress:
        return lambda share, _: self._progress(share, doing)


def _zoomed(member: EnsembleMember, zoom: float) -> EnsembleMember:
    window = member.encoder.window
    encoder = replace(member.encoder, window=replace(window, step=window.step / zoom))
    return replace(member, encoder=encoder)
