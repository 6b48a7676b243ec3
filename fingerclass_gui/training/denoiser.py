"""Training the learning paper's three-layer denoising network, on overlapping patches."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.paper import SIDE, equalised, non_local_means, resized
from fingerclass_gui.training import torch_layers
from fingerclass_gui.training.torch_layers import ConvShape, ConvStack, fit_image_network

SHAPES = (ConvShape(32, kernel=5), ConvShape(16, kernel=3))
LAST_KERNEL = 3  # of a third layer, which is not rectified
IMPULSE_SHARES = (0.0, 0.1, 0.2, 0.3, 0.4)  # of the pixels, turned black or white
PATCH = 32  # px: six ridge periods
BATCH = 32
STEPS = 2500
RATE = 4e-3


def with_impulses(image: Pixels, share: float, rng: np.random.Generator) -> Pixels:
    """The image with a `share` of its pixels turned black or white: salt-and-pepper noise."""
    draw = rng.random(image.shape)
    return np.where(draw < share, np.where(draw < share / 2, 255, 0), image).astype(np.uint8)


def train_denoiser(
    prints: Sequence[Pixels], seed: int, progress: TrainingProgress, steps: int = STEPS
) -> bytes:
    """The model file of a network that takes a spoilt, filtered image back to the clean one."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(int(rng.integers(1 << 62)))
    pairs = []
    for pixels in prints:
        small = resized(pixels)
        spoilt = with_impulses(small, rng.choice(IMPULSE_SHARES), rng)
        pairs.append([non_local_means(equalised(spoilt)), equalised(small)])
    images = (np.array(pairs) / 127.5 - 1).astype(np.float32)

    stack = ConvStack(1, SHAPES, normalised=False)
    last = nn.Conv2d(SHAPES[-1].channels, 1, LAST_KERNEL, padding=LAST_KERNEL // 2)

    def loss(step: int) -> torch.Tensor:
        progress(step / steps, "Denoiser")
        corners = rng.integers((len(images), SIDE - PATCH, SIDE - PATCH), size=(BATCH, 3))
        patches = np.stack([images[i, :, y : y + PATCH, x : x + PATCH] for i, y, x in corners])
        given, wanted = torch.from_numpy(patches).chunk(2, dim=1)
        with torch_layers.fast_arithmetic():
            answer = last(stack(given))
        return nn.functional.mse_loss(answer.float(), wanted)

    return fit_image_network("denoiser", stack, last, loss, steps, RATE)
