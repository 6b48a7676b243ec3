"""One voice in a model: a network that turns a view into features, and a head that scores them."""

from dataclasses import dataclass

import numpy as np

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.engine.models.heads import MIRROR, Head, softmax
from fingerclass_gui.engine.models.network import Network
from fingerclass_gui.engine.models.views import Subject, Window, mirrored, view

GREATEST_FEATURE = 1e4  # a trained network's stay under a hundred


@dataclass(frozen=True, eq=False)
class Encoder:
    """The network's features, averaged over the places to which `attention` gives weight."""

    window: Window
    network: Network
    attention: Real

    def __call__(self, seen: Real) -> Real:
        """Two rows: the features of a view, and of its mirror image."""
        maps = self.network(np.stack([seen, mirrored(seen)]).transpose(0, 3, 1, 2))
        # The weights in a damaged file could overflow.
        maps = np.fmax(np.fmin(maps, GREATEST_FEATURE), -GREATEST_FEATURE).reshape(
            2, len(self.attention), -1
        )
        weights = softmax(self.attention @ maps).astype(np.float32)
        return np.asarray(maps @ weights[..., None])[..., 0]


@dataclass(frozen=True, eq=False)
class Member:
    encoder: Encoder
    head: Head

    def scores(self, subject: Subject, turn: float = 0.0) -> Real:
        return both_ways(self.head, self.encoder(view(subject, self.encoder.window, turn)))


def both_ways(head: Head, features: Real) -> Real:
    """The mean score of a view and its mirror image, so that a mirror swaps the loops exactly."""
    direct, in_mirror = head.scores(features)
    return np.asarray((direct + in_mirror[MIRROR]) / 2)
