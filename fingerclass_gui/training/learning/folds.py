"""Splitting prints for validation, never parting the impressions of one finger."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.engine.models.heads import PATTERNS
from fingerclass_gui.training.learning.lessons import Lesson


def deal(lessons: Sequence[Lesson], folds: int, seed: int) -> NDArray[np.intp]:
    """Each lesson's fold. Fingers are shuffled, then dealt out one pattern after another."""
    patterns = {lesson.finger: PATTERNS.index(lesson.pattern) for lesson in lessons}
    fingers = list(patterns)
    shuffled = [fingers[i] for i in np.random.default_rng(seed).permutation(len(fingers))]
    fold = {
        finger: i % folds for i, finger in enumerate(sorted(shuffled, key=patterns.__getitem__))
    }
    return np.array([fold[lesson.finger] for lesson in lessons], np.intp)
