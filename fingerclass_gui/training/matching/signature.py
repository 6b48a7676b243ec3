"""Training the signature to be alike for two impressions of a finger, and for no others."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch.nn.functional import normalize

from fingerclass_gui.search.network import Stack, run
from fingerclass_gui.search.template import DESCRIPTOR, SIGNATURE, SIGNATURE_GAIN
from fingerclass_gui.training.learning.torch_layers import fast_arithmetic
from fingerclass_gui.training.matching.stacks import fit_to_pair, module
from fingerclass_gui.training.matching.variants import VARIANTS, variant
from fingerclass_gui.training.matching.views import Finger

WIDTH = 768
BATCH = 256  # fingers
TEMPERATURE = 0.05
DROPPED = 0.3  # of the minutiae, so that no finger is known by a few of them


def train_signature(
    fingers: Sequence[Finger],
    descriptor: Stack,
    steps: int,
    rng: np.random.Generator,
    progress: Callable[[float], None],
) -> Stack:
    """The network computes what `template.signature_of` does."""
    views = [view for finger in fingers for impression in finger for view in impression]
    table = SIGNATURE_GAIN * torch.hstack([_variants(view.around, descriptor) for view in views])
    quality = torch.tensor(np.concatenate([view.template.points["quality"] for view in views]))
    ends = np.cumsum([0, *(len(view.around) for view in views)])
    sizes = np.array([[len(impression) for impression in finger] for finger in fingers])
    firsts = sizes.cumsum().reshape(-1, 2) - sizes
    layers = module(DESCRIPTOR, WIDTH, SIGNATURE)

    def likeness() -> torch.Tensor:
        chosen = rng.permutation(len(fingers))[:BATCH]
        picked = rng.permuted(firsts[chosen] + rng.integers(sizes[chosen]), axis=1).ravel()
        spans = [np.arange(ends[view], ends[view + 1]) for view in picked]
        spans = [span[rng.random(len(span)) > DROPPED] for span in spans]
        rows = torch.tensor(np.concatenate(spans))
        owners = torch.repeat_interleave(torch.tensor([len(span) for span in spans]))
        with fast_arithmetic():
            each = layers(table[owners // 2 % VARIANTS, rows]).float() * quality[rows, None]
        sums = normalize(torch.zeros(len(picked), SIGNATURE).index_add(0, owners, each), dim=1)
        return sums[::2] @ sums[1::2].T / TEMPERATURE

    return fit_to_pair(layers, likeness, steps, progress)


def _variants(around: np.typing.NDArray[np.float16], descriptor: Stack) -> torch.Tensor:
    batch = torch.stack([variant(torch.tensor(around), number) for number in range(VARIANTS)])
    return normalize(torch.tensor(run(descriptor, batch.numpy())), dim=2)
