"""Training a convolutional network to tell the five patterns apart."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.models.ensemble import Encoder, EnsembleMember
from fingerclass_gui.engine.models.heads import MIRRORED_PATTERNS, PATTERNS, LinearHead
from fingerclass_gui.engine.models.network import ConvNetwork
from fingerclass_gui.engine.models.views import CHANNELS, SampleWindow, mirrored_view
from fingerclass_gui.engine.ridges.grid import Real
from fingerclass_gui.training import torch_layers
from fingerclass_gui.training.classifier.augmentation import Augmenter
from fingerclass_gui.training.classifier.dataset import (
    TrainingPrint,
    labels_of,
    references_of,
    sampling_weights,
)
from fingerclass_gui.training.torch_layers import ConvShape, ConvStack, to_array

WINDOW = SampleWindow(size=56, step=2.1)  # 24 mm a side: nearly a whole rolled print
SHAPES = (
    ConvShape(32, kernel=4, stride=2),
    *(ConvShape(48, stride=2), ConvShape(48)),
    *(ConvShape(80, stride=2), ConvShape(80), ConvShape(80), ConvShape(80)),
)
BATCH = 64  # views, half of them mirrored
REFERENCE_WEIGHT = 0.2  # of a label, given to its second class
SMOOTHING = 0.01  # of a label, spread over all classes, since some labels are wrong
MIN_PRIOR = 0.01  # for a class that a collection lacks


def train_member(
    prints: Sequence[TrainingPrint],
    steps: int,
    seed: Sequence[int],
    progress: TrainingProgress,
    start: EnsembleMember | None = None,
) -> EnsembleMember:
    """Train a new network, or a copy of `start` further."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(int(rng.integers(1 << 62)))
    window = start.encoder.window if start else WINDOW
    stack, last = _copy_of(start) if start else _new_network()
    augment, chances = Augmenter(window, prints, rng), sampling_weights(prints)
    truths = [torch.from_numpy(f(prints)) for f in (labels_of, references_of, _priors)]
    half = BATCH // 2

    def loss(step: int) -> torch.Tensor:
        progress(step / steps, "Training the network")
        chosen = rng.choice(len(prints), BATCH, p=chances)
        views = np.stack([augment(prints[i]) for i in chosen])
        views[:half] = mirrored_view(views[:half])
        with torch_layers.fast_arithmetic():
            maps = last(stack(torch.from_numpy(views).permute(0, 3, 1, 2))).float().flatten(2)
        scores = (maps[:, :-1] * maps[:, -1:].softmax(2)).sum(2)
        scores = torch.cat([scores[:half, MIRRORED_PATTERNS], scores[half:]])
        return _loss(scores, *(truth[chosen] for truth in truths))

    torch_layers.fit_with_muon([stack], last, loss, steps, fine_tuning=start is not None)
    weights, bias = to_array(last.weight)[:, :, 0, 0], to_array(last.bias)
    encoder = Encoder(window, ConvNetwork(stack.layers()), attention=weights[-1])
    return EnsembleMember(encoder, LinearHead(weights[:-1], bias[:-1]))


def _new_network() -> tuple[ConvStack, nn.Conv2d]:
    """The stack, and a last layer that scores each place for each pattern and for attention."""
    stack = ConvStack(CHANNELS, SHAPES)
    return stack, nn.Conv2d(SHAPES[-1].channels, len(PATTERNS) + 1, 1)


def _copy_of(member: EnsembleMember) -> tuple[ConvStack, nn.Conv2d]:
    encoder, head = member.encoder, member.head
    assert isinstance(head, LinearHead)
    last = nn.Conv2d(encoder.network.channels, len(PATTERNS) + 1, 1)
    weights = np.vstack([head.weights, encoder.attention])
    torch_layers.set_weights(last, weights[..., None, None], np.pad(head.bias, (0, 1)))
    return ConvStack.of(encoder.network), last


def _priors(prints: Sequence[TrainingPrint]) -> Real:
    """For each print, the logarithm of each pattern's share in its collection.

    Added to the scores in training, it explains away a collection's mix of classes, so that the
    network gains nothing by recognising which collection a print is from.
    """
    labels, priors = labels_of(prints), np.zeros((len(prints), len(PATTERNS)), np.float32)
    for collection in {print_.collection for print_ in prints}:
        within = np.array([print_.collection == collection for print_ in prints])
        shares = np.bincount(labels[within], minlength=len(PATTERNS)) / within.sum()
        priors[within] = np.log((shares + shares[MIRRORED_PATTERNS]) / 2 + MIN_PRIOR)
    return priors


def _loss(
    scores: torch.Tensor, labels: torch.Tensor, references: torch.Tensor, priors: torch.Tensor
) -> torch.Tensor:
    logarithms = (scores + priors).log_softmax(1)
    first = logarithms.gather(1, labels[:, None])[:, 0]
    second = logarithms.masked_fill(~references, -30).logsumexp(1)
    likelihood = first.lerp(second, references.any(1) * REFERENCE_WEIGHT).mean()
    return -likelihood.lerp(logarithms.mean(), SMOOTHING)
