"""What the trainers share in PyTorch: the engine's convolutional networks, and two ways to fit."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from fingerclass_gui.engine.models import archive
from fingerclass_gui.engine.models.network import ConvLayer, ConvNetwork, padding
from fingerclass_gui.engine.ridges.grid import Real

MUON_RATE, MUON_DECAY = 0.02, 0.1  # for the inner convolutions
ADAM_RATE, ADAM_DECAY = 4e-3, 0.05  # for everything else
FINE_TUNING_RATE = 1e-4  # Adam's, on a finished network: a few prints must not undo what it knows
WARM_UP_STEPS = 40
DECAY_SHARE = 0.7  # of the steps, over which the rates fall to nothing
MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # its authors' quintic, which five rounds suffice for
ROUNDS = 5


class ConvShape(NamedTuple):
    """A convolution's output channels, and its kernel's side and stride in samples."""

    channels: int
    kernel: int = 3
    stride: int = 1


class ConvStack:
    """Convolutions, each rectified. One that keeps its input's shape adds that input back."""

    def __init__(
        self, channels: int, shapes: Sequence[ConvShape], *, normalised: bool = True
    ) -> None:
        self.convolutions: list[nn.Conv2d] = []
        self._norms: list[nn.Module] = []
        self._residual = []
        for out, kernel, stride in shapes:
            border = padding(kernel, stride)
            self.convolutions.append(
                nn.Conv2d(channels, out, kernel, stride, border, bias=not normalised)
            )
            self._norms.append(nn.BatchNorm2d(out) if normalised else nn.Identity())
            self._residual.append((out, stride) == (channels, 1))
            channels = out
        self.modules = nn.ModuleList([*self.convolutions, *self._norms])
        self.modules.to(memory_format=torch.channels_last)

    @classmethod
    def of(cls, network: ConvNetwork) -> "ConvStack":
        """A copy of a finished network, to train further."""
        layers = network.layers
        shapes = [ConvShape(len(one.bias), one.weights.shape[-1], one.stride) for one in layers]
        stack = cls(layers[0].weights.shape[1], shapes, normalised=False)
        for convolution, layer in zip(stack.convolutions, layers, strict=True):
            set_weights(convolution, layer.weights, layer.bias)
        return stack

    def __call__(self, batch: torch.Tensor) -> torch.Tensor:
        for convolution, norm, residual in self._layers():
            result = norm(convolution(batch)).relu_()
            batch = batch + result if residual else result
        return batch

    def layers(self) -> list[ConvLayer]:
        """The engine's layers, with each batch normalisation folded into its convolution."""
        layers = []
        for convolution, norm, residual in self._layers():
            if isinstance(norm, nn.BatchNorm2d):
                convolution = nn.utils.fuse_conv_bn_eval(convolution.eval(), norm.eval())
            weights, bias = to_array(convolution.weight), to_array(convolution.bias)
            layers.append(ConvLayer(weights, bias, convolution.stride[0], residual=residual))
        return layers

    def _layers(self) -> list[tuple[nn.Conv2d, nn.Module, bool]]:
        return list(zip(self.convolutions, self._norms, self._residual, strict=True))


def fit_image_network(
    kind: str,
    stack: ConvStack,
    last: nn.Conv2d,
    loss: Callable[[int], torch.Tensor],
    steps: int,
    rate: float,
) -> bytes:
    """Fit a stack and an unrectified last layer to each step's `loss`, and return the model file.

    The optimiser is Adam, whose `rate` falls to nothing.
    """
    adam = torch.optim.Adam([*stack.modules.parameters(), *last.parameters()])
    for step in range(steps):
        adam.zero_grad()
        torch.autograd.backward(loss(step))
        adam.param_groups[0]["lr"] = rate * (1 - step / steps)
        adam.step()
    return network_file(kind, stack, last)


def fit_with_muon(
    stacks: Sequence[ConvStack],
    rest: nn.Module,
    loss: Callable[[int], torch.Tensor],
    steps: int,
    *,
    fine_tuning: bool = False,
) -> None:
    """Fit the stacks' inner convolutions by Muon, and their other weights and `rest` by Adam.

    In fine tuning, Adam fits them all, slowly.
    """
    weights = [convolution.weight for stack in stacks for convolution in stack.convolutions]
    inner = [] if fine_tuning else weights[1:]
    everything = nn.ModuleList([*(stack.modules for stack in stacks), rest]).parameters()
    others = [weight for weight in everything if all(weight is not one for one in inner)]
    muon = Muon(inner, MUON_DECAY)
    adam = torch.optim.AdamW(others, weight_decay=ADAM_DECAY, fused=True)
    for step in range(steps):
        torch.autograd.backward(loss(step))
        pace = min((step + 1) / WARM_UP_STEPS, 1, (1 - step / steps) / DECAY_SHARE)
        adam.param_groups[0]["lr"] = pace * (FINE_TUNING_RATE if fine_tuning else ADAM_RATE)
        adam.step()
        adam.zero_grad()
        muon.step(pace * MUON_RATE)


def network_file(kind: str, stack: ConvStack, last: nn.Conv2d) -> bytes:
    """The model file of a stack and an unrectified last layer."""
    arrays: dict[str, np.typing.NDArray[np.float16]] = {}
    return archive.pack({"kind": kind, "layers": stored_layers(kind, stack, last, arrays)}, arrays)


def stored_layers(
    name: str, stack: ConvStack, last: Any, arrays: dict[str, np.typing.NDArray[np.float16]]
) -> list[archive.ModelHeader]:
    """Put a stack, and any unrectified `last` layer, among a file's arrays; return its header."""
    layers = stack.layers()
    if last:
        layers.append(ConvLayer(to_array(last.weight), to_array(last.bias), rectified=False))
    return ConvNetwork(layers).stored(name, arrays)


def to_array(tensor: Any) -> Real:
    return np.array(tensor.detach().float().numpy(), np.float32, order="C")


def set_weights(module: nn.Module, weights: Real, bias: Real) -> None:
    module.load_state_dict({"weight": torch.tensor(weights), "bias": torch.tensor(bias)})


def fast_arithmetic() -> AbstractContextManager[Any]:
    """A context that computes in bfloat16 where the processor has it, which halves the time.

    Elsewhere bfloat16 is far slower, so it is not used.
    """
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    context: AbstractContextManager[Any] = torch.autocast("cpu", torch.bfloat16, enabled=native)
    return context


class Muon:
    """The Muon optimiser (Jordan and others, 2024): momentum, made orthogonal before each step.

    For the same number of steps it leaves these networks a lower held-out loss than Adam does.
    PyTorch's own takes only matrices, and no convolution.
    """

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
