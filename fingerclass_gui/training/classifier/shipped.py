"""How the shipped classifiers are built.

Each of four networks leaves out a quarter of the cards, and so gives all their prints an honest
score. The full-size prints calibrate the probabilities, and all prints set the threshold of doubt.
A fifth network sees all cards.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from fingerclass_gui import saving
from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.models import files
from fingerclass_gui.engine.models.archive import SUFFIX
from fingerclass_gui.engine.models.ensemble import (
    CascadeStage,
    Ensemble,
    EnsembleMember,
    probabilities_of,
)
from fingerclass_gui.training.classifier import calibration
from fingerclass_gui.training.classifier.calibration import PatternScores, calibrate
from fingerclass_gui.training.classifier.dataset import FULL, TrainingPrint, assign_folds
from fingerclass_gui.training.classifier.heads import FITTERS, FeatureTable, feature_table

FOLDS = 4
STEPS = 4500  # some fifty views of each print
SETTLED_FROM = 0.9  # a second look hardly ever changes an answer as sure as this
FIRST_STAGE = "First look: one network on the ridge flow"
SECOND_STAGE = "Second look: five networks on the ridge flow"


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
        self._full = np.array([print_.collection == FULL for print_ in prints])
        self._folds = assign_folds(prints, FOLDS, seed)
        self._tables: dict[int, FeatureTable] = {}

    def build(self, kind: str) -> tuple[Ensemble, PatternScores]:
        """A model, and its out-of-fold probabilities for every print.

        For `auto`, those are of the one network of its five that has not seen the print's card.
        """
        members, scores = self._networks, self._network_scores
        if kind in FITTERS:
            members = [self._head(kind, fold) for fold in range(FOLDS + 1)]
            scores = self._out_of_fold(members)
        fitted = calibrate(scores[self._full], list(compress(self._prints, self._full)))
        held_out = probabilities_of(fitted.gain * scores)
        fitted = fitted._replace(review_below=calibration.review_below(held_out, self._prints))
        if kind != "auto":
            return calibration.single_stage_model(kind, members[FOLDS], fitted), held_out
        one, every = (fitted.gain,) + (0,) * FOLDS, (fitted.gain / (FOLDS + 1),) * (FOLDS + 1)
        stages = (
            CascadeStage(FIRST_STAGE, one, max(SETTLED_FROM, fitted.review_below)),
            CascadeStage(SECOND_STAGE, every, fitted.review_below),
        )
        cascade = Ensemble(kind, (members[FOLDS], *members[:FOLDS]), stages, fitted.reference_from)
        return cascade, held_out

    @cached_property
    def _network_scores(self) -> PatternScores:
        return self._out_of_fold(self._networks)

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
        """The prints of every collection, less the cards of one fold; the last fold has none."""
        return list(compress(self._prints, self._folds != fold))

    def _out_of_fold(self, members: Sequence[EnsembleMember]) -> PatternScores:
        pairs = zip(self._prints, self._folds, strict=True)
        return np.array([members[fold].scores(print_.model_input) for print_, fold in pairs], float)

    def _progress_of(self, doing: str) -> TrainingProgress:
        return lambda share, _: self._progress(share, doing)
