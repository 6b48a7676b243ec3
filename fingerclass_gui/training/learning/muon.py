"""Muon (Jordan and others, 2024): momentum, made orthogonal before each step.

For the same number of steps it leaves these networks a lower held-out loss than Adam does.
"""

from collections.abc import Sequence

import torch

from fingerclass_gui.training.learning.torch_layers import fast_arithmetic

MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # its authors' quintic, which five rounds suffice for
ROUNDS = 5


class Muon:
    def __init__(self, weights: Sequence[torch.Tensor], decay: float) -> None:
        self._decay = decay
        self._weights = [(weight, torch.zeros_like(weight)) for weight in weights]

    def step(self, rate: float) -> None:
        """Move each weight against its gradient, and clear that gradient."""
        with torch.no_grad():
            for weight, momentum in self._weights:
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 1 - MOMENTUM)
                ahead = weight.grad.lerp(momentum, MOMENTUM).reshape(len(weight), -1)
                weight.mul_(1 - rate * self._decay)
                weight.sub_(_orthogonal(ahead).view(weight.shape), alpha=rate)
                weight.grad = None


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    a, b, c = NEWTON_SCHULZ
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-7)
    with fast_arithmetic():
        for _ in range(ROUNDS):
            gram = matrix @ matrix.T
            matrix = a * matrix + (b * gram + c * gram @ gram) @ matrix
    return matrix.float()
