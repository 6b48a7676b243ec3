"""Answers held against a truth: the confusion matrix and the figures that come of it."""

from fingerclass_gui.evaluation.pairs import Pair, finest_level
from fingerclass_gui.evaluation.summary import Evaluation, evaluate

__all__ = ["Evaluation", "Pair", "evaluate", "finest_level"]
