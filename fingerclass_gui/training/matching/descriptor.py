"""Training the descriptor to tell a minutia's mate from all the others in a batch."""

from collections.abc import Iterable

import numpy as np
import torch
from torch.nn.functional import cross_entropy, normalize

from fingerclass_gui.search.network import Stack
from fingerclass_gui.search.surroundings import FAR, NEAR
from fingerclass_gui.search.template import DESCRIPTOR
from fingerclass_gui.training.learning.lessons import Progress
from fingerclass_gui.training.learning.muon import Muon
from fingerclass_gui.training.learning.torch_layers import fast_arithmetic
from fingerclass_gui.training.matching.mates import Mates
from fingerclass_gui.training.matching.stacks import module, stack_of

WIDTHS = (512, 384)
BATCH = 1024  # pairs
TEMPERATURE = 0.07
RATE, DECAY = 0.02, 0.05
WAVE = slice(4, 6)  # the measures that are taken at the near spots


def train_descriptor(mates: Iterable[Mates], steps: int, progress: Progress) -> Stack:
    around, pairs = _gathered(mates)
    network = module(around[0].numel(), *WIDTHS, DESCRIPTOR)
    muon = Muon([weight for weight in network.parameters() if weight.ndim == 2], DECAY)
    adam = torch.optim.Adam([bias for bias in network.parameters() if bias.ndim == 1], 1e-3)
    order, signs = _mirror(around.shape[2])
    inversion = torch.ones_like(around[0])
    inversion[:, WAVE] = -1
    for step in range(steps):
        progress(step / steps, "Training the descriptor")
        batch = around[pairs[:, torch.randint(pairs.shape[1], (BATCH,))]].flatten(2)
        # A mirror image, or one with ink and paper swapped, is as good as another finger.
        batch[:, : BATCH // 2] = batch[:, : BATCH // 2, order] * signs
        batch[:, ::2] *= inversion.flatten()
        with fast_arithmetic():
            ones, others = normalize(network(batch.float()), dim=2)
            alike = ones @ others.T / TEMPERATURE
        cross_entropy(alike.float(), torch.arange(BATCH)).backward()
        muon.step(RATE * min(1, 2 * (1 - step / steps)))
        adam.step()
        adam.zero_grad()
    return stack_of(network)


def _gathered(mates: Iterable[Mates]) -> tuple[torch.Tensor, torch.Tensor]:
    """Every minutia's surroundings once, and each pair both ways round, as places among them."""
    starts, arrays, pairs, count = {}, [], [], 0
    for one, other, ours, theirs in mates:
        for view in (one, other):
            if view not in starts:
                starts[view], count = count, count + len(view.around)
                arrays.append(view.around)
        pairs.append([starts[one] + ours, starts[other] + theirs])
    joined = np.hstack(pairs)
    return torch.tensor(np.vstack(arrays)), torch.tensor(np.hstack([joined, joined[::-1]]))


def _mirror(measures: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The order and signs that mirror flattened surroundings about the minutia's direction."""
    places = np.arange(len(FAR) * measures).reshape(-1, measures)
    order = places[np.abs(FAR[:, None] - FAR.conj()).argmin(axis=1)]
    order[:, WAVE] = places[np.abs(NEAR[:, None] - NEAR.conj()).argmin(axis=1), WAVE]
    signs = np.where(places % measures % 2, -1, 1).astype(np.float16)
    return torch.tensor(order.ravel()), torch.tensor(signs.ravel())
