"""Stacks of matrices as PyTorch modules, and back."""

from itertools import pairwise

import torch

from fingerclass_gui.search.network import Stack


def module(*widths: int) -> torch.nn.Sequential:
    """Computes what `network.run` does."""
    layers = [
        part for pair in pairwise(widths) for part in (torch.nn.Linear(*pair), torch.nn.ReLU())
    ]
    return torch.nn.Sequential(*layers[:-1])


def stack_of(layers: torch.nn.Sequential) -> Stack:
    linear = [layer for layer in layers if isinstance(layer, torch.nn.Linear)]
    return [(one.weight.detach().numpy().T.copy(), one.bias.detach().numpy()) for one in linear]
