"""How likely each print on a shelf is to be a probe's mate, before any is matched."""

import numpy as np

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search.shelf import Shelf
from fingerclass_gui.search.template import Template

# The log of how much commoner the evidence is among mates, as benchmarks/likelihood.py fits it.
WEIGHTS, INTERCEPT = np.array([14.8, 1.1], np.float32), -5.2
MISCLASSED = 0.05  # added to the chance of one class, since a model can be sure and wrong


def log_likelihoods(probe: Template, shelf: Shelf) -> Real:
    return np.asarray(WEIGHTS @ evidence(probe, shelf) + INTERCEPT)


def evidence(probe: Template, shelf: Shelf) -> Real:
    """For each row, how like the flow round its minutiae is, and the log chance of one class."""
    alike = shelf.heads["signature"] @ probe.head["signature"]
    same_class = shelf.heads["probabilities"] @ probe.head["probabilities"]
    return np.stack([alike, np.log(same_class + MISCLASSED)])
