"""Training the descriptor to tell a minutia's mate from all the others in a batch."""

from collections.abc import Callable, Iterable

import numpy as np
import torch

from fingerclass_gui.search.network import Stack
from fingerclass_gui.search.template import DESCRIPTOR
from fingerclass_gui.training.learning.torch_layers import fast_arithmetic
from fingerclass_gui.training.matching.mates import Mates
from fingerclass_gui.training.matching.stacks import fit_to_pair, module
from fingerclass_gui.training.matching.variants import VARIANTS, variant

WIDTHS = (512, 384)
BATCH = 256  # pairs of each variant
TEMPERATURE = 0.07


def train_descriptor(
    mates: Iterable[Mates], steps: int, progress: Callable[[float], None]
) -> Stack:
    around, pairs = _gathered(mates)
    layers = module(around[0].numel(), *WIDTHS, DESCRIPTOR)

    def likeness() -> torch.Tensor:
        chosen = torch.randint(pairs.shape[1], (VARIANTS, BATCH))
        batch = [variant(around[pairs[:, some]], number) for number, some in enumerate(chosen)]
        with fast_arithmetic():
            ones, others = torch.nn.functional.normalize(layers(torch.hstack(batch)), dim=2)
            return ones @ others.T / TEMPERATURE

    return fit_to_pair(layers, likeness, steps, progress)


def _gathered(mates: Iterable[Mates]) -> tuple[torch.Tensor, torch.Tensor]:
    """Every minutia's surroundings once, and each pair both ways round, as places among them."""
    starts, arrays, pairs, count = {}, [], [], 0
    for one, other, ours, theirs in mates:
        for view in (one, other):
            if view not in starts:
                starts[view], count = count, count + len(view.around)
                arrays.append(view.around)
        pairs.append(np.array([starts[one] + ours, starts[other] + theirs]))
    joined = np.hstack(pairs)
    return torch.from_numpy(np.vstack(arrays)), torch.tensor(np.hstack([joined, joined[::-1]]))
