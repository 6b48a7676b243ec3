"""Training a network to tell the five patterns apart."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.engine.models.heads import MIRROR, PATTERNS, Linear
from fingerclass_gui.engine.models.members import Encoder, Member
from fingerclass_gui.engine.models.network import Network
from fingerclass_gui.engine.models.views import CHANNELS, Window, mirrored
from fingerclass_gui.training.learning.augmentation import Augmenter
from fingerclass_gui.training.learning.lessons import Lesson, Progress, labels_of, references_of
from fingerclass_gui.training.learning.muon import Muon
from fingerclass_gui.training.learning.torch_layers import (
    Shape,
    Stack,
    array,
    assign,
    fast_arithmetic,
)

WINDOW = Window(size=64, step=2.0)  # 26 mm a side: a whole rolled print
SHAPES = (
    Shape(32, kernel=4, stride=2),
    *(Shape(64, stride=2), Shape(64)),
    *(Shape(96, stride=2), Shape(96), Shape(96), Shape(96)),
)
BATCH = 64  # views, half of them mirrored
MUON_RATE, MUON_DECAY = 0.02, 0.1  # for the inner convolutions
ADAM_RATE, ADAM_DECAY = 4e-3, 0.05  # for everything else
FURTHER_RATE = 1e-4  # Adam's, on a finished network: a few prints must not undo what it knows
WARMING_STEPS = 40
COOLING_SHARE = 0.7  # of the steps, over which the rates fall to nothing
REFERENCE_WEIGHT = 0.2  # of a label, given to its second class
SMOOTHING = 0.01  # of a label, spread over all classes, since some labels are wrong
LEAST_PRIOR = 0.01  # for a class that a collection lacks


def train_member(
    lessons: Sequence[Lesson],
    steps: int,
    seed: Sequence[int],
    progress: Progress,
    start: Member | None = None,
) -> Member:
    """Train a new network, or a copy of `start` further."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(int(rng.integers(1 << 62)))
    window = start.encoder.window if start else WINDOW
    stack, last = _copied(start) if start else _new()
    inner = [] if start else [convolution.weight for convolution in stack.convolutions[1:]]
    everything = [*stack.modules.parameters(), *last.parameters()]
    rest = [weight for weight in everything if all(weight is not other for other in inner)]
    muon, adam = (
        Muon(inner, MUON_DECAY),
        torch.optim.AdamW(rest, weight_decay=ADAM_DECAY, fused=True),
    )

    augment, chances = Augmenter(window, lessons, rng), _chances(lessons)
    truths = [torch.from_numpy(f(lessons)) for f in (labels_of, references_of, _priors)]
    half = BATCH // 2
    for step in range(steps):
        progress(step / steps, "Training the network")
        chosen = rng.choice(len(lessons), BATCH, p=chances)
        views = np.stack([augment(lessons[i]) for i in chosen])
        views[:half] = mirrored(views[:half])
        with fast_arithmetic():
            maps = last(stack(torch.from_numpy(views).permute(0, 3, 1, 2))).float().flatten(2)
        scores = (maps[:, :-1] * maps[:, -1:].softmax(2)).sum(2)
        scores = torch.cat([scores[:half, MIRROR], scores[half:]])
        torch.autograd.backward(_loss(scores, *(truth[chosen] for truth in truths)))

        pace = min((step + 1) / WARMING_STEPS, 1, (1 - step / steps) / COOLING_SHARE)
        adam.param_groups[0]["lr"] = pace * (FURTHER_RATE if start else ADAM_RATE)
        adam.step()
        adam.zero_grad()
        muon.step(pace * MUON_RATE)

    weights, bias = array(last.weight)[:, :, 0, 0], array(last.bias)
    encoder = Encoder(window, Network(stack.layers()), attention=weights[-1])
    return Member(encoder, Linear(weights[:-1], bias[:-1]))


def _new() -> tuple[Stack, nn.Conv2d]:
    """The last layer gives each place a score for each pattern, and then one for attention."""
    return Stack(CHANNELS, SHAPES), nn.Conv2d(SHAPES[-1].channels, len(PATTERNS) + 1, 1)


def _copied(member: Member) -> tuple[Stack, nn.Conv2d]:
    encoder, head = member.encoder, member.head
    assert isinstance(head, Linear)
    last = nn.Conv2d(encoder.network.channels, len(PATTERNS) + 1, 1)
    weights = np.vstack([head.weights, encoder.attention])
    assign(last, weights[..., None, None], np.pad(head.bias, (0, 1)))
    return Stack.of(encoder.network), last


def _chances(lessons: Sequence[Lesson]) -> NDArray[np.float64]:
    sizes = Counter(lesson.collection for lesson in lessons)
    chances = np.array([lesson.collection.share / sizes[lesson.collection] for lesson in lessons])
    return np.asarray(chances / chances.sum())


def _priors(lessons: Sequence[Lesson]) -> Real:
    """For each lesson, the logarithm of each pattern's share in its collection.

    Added to the scores in training, it explains away a collection's mix of classes, so that the
    network gains nothing by recognising which collection a print is from.
    """
    labels, priors = labels_of(lessons), np.zeros((len(lessons), len(PATTERNS)), np.float32)
    for collection in {lesson.collection for lesson in lessons}:
        within = np.array([lesson.collection == collection for lesson in lessons])
        shares = np.bincount(labels[within], minlength=len(PATTERNS)) / within.sum()
        priors[within] = np.log((shares + shares[MIRROR]) / 2 + LEAST_PRIOR)
    return priors


def _loss(
    scores: torch.Tensor, labels: torch.Tensor, references: torch.Tensor, priors: torch.Tensor
) -> torch.Tensor:
    logarithms = (scores + priors).log_softmax(1)
    first = logarithms.gather(1, labels[:, None])[:, 0]
    second = logarithms.masked_fill(~references, -30).logsumexp(1)
    likelihood = first.lerp(second, references.any(1) * REFERENCE_WEIGHT).mean()
    return -likelihood.lerp(logarithms.mean(), SMOOTHING)
