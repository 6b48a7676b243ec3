"""Training the pose network, on prints turned at random and on the flow of latents and grounds."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.models import pose
from fingerclass_gui.engine.models.pose import BINS, CLEAN, COVERAGE, TIP, TURNS, WINDOW
from fingerclass_gui.engine.models.views import CHANNELS, ModelInput, mirrored_view, sampled_view
from fingerclass_gui.engine.ridges.grid import Real
from fingerclass_gui.training.classifier.augmentation import Augmenter
from fingerclass_gui.training.classifier.dataset import TrainingPrint, sampling_weights
from fingerclass_gui.training.classifier.partial import coverage, random_part
from fingerclass_gui.training.torch_layers import ConvShape, ConvStack, fit_with_muon, network_file

SHAPES = (
    ConvShape(32, kernel=4, stride=2),
    *(ConvShape(48, stride=2), ConvShape(48)),
    *(ConvShape(64, stride=2), ConvShape(64), ConvShape(64), ConvShape(64)),
)
STEPS = 6000
PRINTS, CLUTTERED = 56, 8  # views in a batch
TILT_SPREAD = 9.0  # degrees: the prints are taken to be upright, and are so within about this
MORE_PARTS = 0.1
WEIGHTS = {TIP: 2.0, COVERAGE: 3.0, CLEAN: 1.0}  # of each loss, against that of the turn


def train_pose(
    prints: Sequence[TrainingPrint],
    cluttered: Sequence[ModelInput],
    seed: int,
    progress: TrainingProgress,
    steps: int = STEPS,
) -> bytes:
    """The model file. `cluttered` holds what the gradients make of latents and bare grounds."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    augment, chances = Augmenter(WINDOW, prints, rng), sampling_weights(prints)
    stack, last = ConvStack(CHANNELS, SHAPES), nn.Conv2d(SHAPES[-1].channels, pose.ATTENTION + 1, 1)
    error = nn.functional.binary_cross_entropy_with_logits
    clean = torch.arange(PRINTS + CLUTTERED) < PRINTS

    def loss(step: int) -> torch.Tensor:
        progress(step / steps, "Pose")
        chosen = rng.choice(len(prints), PRINTS, p=chances)
        views, targets = zip(*(_example(prints[i], augment, rng) for i in chosen), strict=True)
        others = rng.integers(len(cluttered), size=CLUTTERED)
        views += tuple(sampled_view(cluttered[i], WINDOW, rng.uniform(0, 360)) for i in others)
        maps = last(stack(torch.from_numpy(np.stack(views)).permute(0, 3, 1, 2))).flatten(2)
        outputs = (maps[:, :-1] * maps[:, -1:].softmax(2)).sum(2)
        found, wanted = outputs[:PRINTS], torch.from_numpy(np.stack(targets))
        total = nn.functional.cross_entropy(found[:, :BINS], wanted[:, :BINS])
        total += sum(WEIGHTS[one] * error(found[:, one], wanted[:, one]) for one in (TIP, COVERAGE))
        return total + WEIGHTS[CLEAN] * error(outputs[:, CLEAN], clean.float())

    fit_with_muon([stack], last, loss, steps)
    return network_file("pose", stack, last)


def _example(print_: TrainingPrint, augment: Augmenter, rng: Generator) -> tuple[Real, Real]:
    """A view, and the outputs wanted for it, up to that for coverage."""
    degrees, part = rng.uniform(0, 360), random_part(print_, rng, MORE_PARTS)
    view, upright = augment.view(print_, degrees, part), -degrees
    if rng.random() < 0.5:
        view, upright = mirrored_view(view), degrees
    turns = np.exp(-0.5 * (((TURNS - upright + 180) % 360 - 180) / TILT_SPREAD) ** 2)
    wanted = [*turns / turns.sum(), part.tip if part else 0.0, coverage(print_, part)]
    return view, np.array(wanted, np.float32)
