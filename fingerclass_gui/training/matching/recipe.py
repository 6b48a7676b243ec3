"""The matcher's networks, from rolled prints to a model file."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from fingerclass_gui.search.network import Stack, to_bytes
from fingerclass_gui.search.template import describe
from fingerclass_gui.training.learning.lessons import Progress
from fingerclass_gui.training.matching.descriptor import train_descriptor
from fingerclass_gui.training.matching.judge import hold_trials, train_judge
from fingerclass_gui.training.matching.mates import among_retakes, between_impressions
from fingerclass_gui.training.matching.signature import train_signature
from fingerclass_gui.training.matching.views import Finger, look_alikes

# One finger in so many is kept for the judge, which must learn how far to trust descriptors of
# fingers that they were not fitted to.
FOR_THE_JUDGE = 4
FIRST_SEED = 1000  # far from those of the samples and the tests


class Steps(NamedTuple):
    first_descriptor: int = 400
    descriptor: int = 2000
    judge: int = 6000
    signature: int = 800
    look_alikes: int = 20  # of each class


def train_matcher(fingers: Sequence[Finger], seed: int, steps: Steps, progress: Progress) -> bytes:
    def doing(words: str) -> Callable[[float], None]:
        return lambda share: progress(share, words)

    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    fitted = [finger for place, finger in enumerate(fingers) if place % FOR_THE_JUDGE]
    # A first descriptor, from retakes alone, finds the mates between true impressions.
    mates = (mates for finger in fitted for mates in among_retakes(finger))
    _apply(train_descriptor(mates, steps.first_descriptor, doing("A first descriptor")), fingers)
    mates = (mates for finger in fitted for mates in between_impressions(finger))
    descriptor = train_descriptor(mates, steps.descriptor, doing("The descriptor"))
    # Without look-alikes, the judge would take a like flow for a like finger.
    drawn = look_alikes(rng, range(FIRST_SEED, FIRST_SEED + steps.look_alikes))
    _apply(descriptor, [*fingers, *drawn])
    trials = hold_trials([*fingers[::FOR_THE_JUDGE], *drawn], rng, doing("Trials for the judge"))
    judge = train_judge(trials, steps.judge, doing("The judge"))
    signature = train_signature(fingers, descriptor, steps.signature, rng, doing("The signature"))
    return to_bytes({"descriptor": descriptor, "signature": signature, **judge})


def _apply(descriptor: Stack, fingers: Sequence[Finger]) -> None:
    for first, second in fingers:
        for view in first + second:
            describe(view.template, view.around.astype(np.float32), descriptor)
