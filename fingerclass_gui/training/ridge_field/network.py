"""Training the U-Net that gives a latent's ridge area and field."""

import numpy as np
import torch
from torch import nn

from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.models import archive
from fingerclass_gui.engine.ridges.learned import INPUT_CHANNELS, network_input
from fingerclass_gui.training.ridge_field.latents import LatentMaker
from fingerclass_gui.training.torch_layers import ConvShape, ConvStack, fit_with_muon, stored_layers

# From fine to coarse. Each way up ends in a layer that fits the channels of the level above.
DOWN = (
    (ConvShape(16, 6, 2), ConvShape(32, 4, 2), ConvShape(32)),
    (ConvShape(48, 4, 2), ConvShape(48)),
    (ConvShape(64, 4, 2), ConvShape(64), ConvShape(64)),
)
UP = ((ConvShape(32),), (ConvShape(48),), (ConvShape(64),))
SIDE = 160  # px at 250 ppi: 16 mm
BATCH = 12
STEPS = 13000
MASK_WEIGHT = 0.7  # of its loss, against the field's


def train_ridge_field(
    make: LatentMaker, seed: int, progress: TrainingProgress, steps: int = STEPS
) -> bytes:
    """The model file of the network that `engine/ridges/learned.py` runs."""
    torch.manual_seed(seed)
    widths = [shapes[-1].channels for shapes in DOWN]
    down = list(map(ConvStack, [INPUT_CHANNELS, *widths], DOWN))
    up = list(map(ConvStack, widths, UP))
    exits = nn.ModuleList(map(nn.Conv2d, widths, [3, *widths], [1] * len(widths)))

    def loss(step: int) -> torch.Tensor:
        progress(step / steps, "Ridge field")
        pixels, fields, weights, masks = zip(*(make(SIDE) for _ in range(BATCH)), strict=True)
        value = torch.from_numpy(np.stack(list(map(network_input, pixels)))).permute(0, 3, 1, 2)
        levels = [value := stack(value) for stack in down]
        for level in reversed(range(len(levels))):
            if level < len(levels) - 1:
                value = levels[level] + nn.functional.interpolate(value, None, 2.0, "bilinear")
            else:
                value = levels[level]
            value = exits[level](up[level](value))
        field, weight, mask = (torch.from_numpy(np.stack(one)) for one in (fields, weights, masks))
        error = (value[:, 0] - field.real.float()) ** 2 + (value[:, 1] - field.imag.float()) ** 2
        area = nn.functional.binary_cross_entropy_with_logits(value[:, 2], mask)
        return (weight * error).mean() + MASK_WEIGHT * area

    fit_with_muon([*down, *up], exits, loss, steps)
    arrays: dict[str, np.typing.NDArray[np.float16]] = {}
    header = {
        "kind": "ridges",
        "down": [stored_layers(f"down{i}", one, None, arrays) for i, one in enumerate(down)],
        "up": [stored_layers(f"up{i}", one, exits[i], arrays) for i, one in enumerate(up)],
    }
    return archive.pack(header, arrays)
