"""Fitting models to labelled prints, and making prints whose field, points and class are known."""

from fingerclass_gui.domain.errors import TrainingError
from fingerclass_gui.training.learning.fitting import KINDS, Fitted, HeldOut, fit
from fingerclass_gui.training.learning.lessons import Example, Progress

__all__ = ["KINDS", "Example", "Fitted", "HeldOut", "Progress", "TrainingError", "fit"]
