"""Stacks of matrices as PyTorch modules: making them, fitting them, and taking their weights."""

from collections.abc import Callable
from itertools import pairwise

import torch

from fingerclass_gui.search.network import Stack
from fingerclass_gui.training.learning.muon import Muon

RATE, BIAS_RATE, DECAY = 0.02, 0.002, 0.05


def module(*widths: int) -> torch.nn.Sequential:
    """It computes what `network.run` does."""
    layers = [(torch.nn.Linear(*sizes), torch.nn.ReLU()) for sizes in pairwise(widths)]
    return torch.nn.Sequential(*[part for layer in layers for part in layer][:-1])


def stack_of(layers: torch.nn.Sequential) -> Stack:
    linear = [layer for layer in layers if isinstance(layer, torch.nn.Linear)]
    return [(one.weight.detach().numpy().T.copy(), one.bias.detach().numpy()) for one in linear]


def fit_to_pair(
    layers: torch.nn.Sequential,
    likeness: Callable[[], torch.Tensor],
    steps: int,
    progress: Callable[[float], None],
) -> Stack:
    """Fit until the diagonal of each batch's `likeness`, a square of logits, stands out."""
    muon = Muon([weight for weight in layers.parameters() if weight.ndim == 2], DECAY)
    adam = torch.optim.Adam([bias for bias in layers.parameters() if bias.ndim == 1], BIAS_RATE)
    for step in range(steps):
        progress(step / steps)
        logits = likeness().float()
        torch.nn.functional.cross_entropy(logits, torch.arange(len(logits))).backward()
        muon.step(RATE * min(1, 2 * (1 - step / steps)))
        adam.step()
        adam.zero_grad()
    return stack_of(layers)
