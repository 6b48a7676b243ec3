"""How likely each print on a shelf is to be a probe's mate, before any is matched."""

import numpy as np

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search.shelf import Shelf
from fingerclass_gui.search.template import Template

# A logistic fit on flat prints, to the log of how much commoner the evidence is among mates.
SLOPE, INTERCEPT = 14.2, -4.8  # on the cosine between signatures
CLASS_WEIGHT = 1.2
MISCLASSED = 0.05  # added to the chance of one class, since a model can be sure and wrong


def log_likelihoods(probe: Template, shelf: Shelf) -> Real:
    """From the likeness of the ridge flow round their minutiae, and their class probabilities."""
    alike = shelf.heads["signature"] @ probe.head["signature"]
    same_class = shelf.heads["probabilities"] @ probe.head["probabilities"]
    return np.asarray(SLOPE * alike + INTERCEPT + CLASS_WEIGHT * np.log(same_class + MISCLASSED))
