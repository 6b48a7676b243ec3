"""Training the pose network, on prints turned at random and on the flow of latents and grounds."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from fingerclass_gui.domain.points import degrees_apart
from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.models import pose
from fingerclass_gui.engine.models.pose import BINS, CLEAN, COVERAGE, TIP, TURNS, WINDOW
from fingerclass_gui.engine.models.views import CHANNELS, ModelInput, mirrored_view, sampled_view
from fingerclass_gui.engine.ridges.enhancement import enhance
from fingerclass_gui.engine.ridges.field import by_gradients
from fingerclass_gui.engine.ridges.grid import Real, unit_vectors
from fingerclass_gui.training.classifier.augmentation import Augmenter
from fingerclass_gui.training.classifier.dataset import TrainingPrint, sampling_weights
from fingerclass_gui.training.classifier.partial import coverage, random_part, random_tip
from fingerclass_gui.training.ridge_field.latents import LatentMaker
from fingerclass_gui.training.torch_layers import ConvShape, ConvStack, fit_with_muon, network_file

SHAPES = (
    ConvShape(32, kernel=4, stride=2),
    *(ConvShape(48, stride=2), ConvShape(48)),
    *(ConvShape(64, stride=2), ConvShape(64), ConvShape(64), ConvShape(64)),
)
STEPS = 5000
MISREAD_PER_STEP = 0.5  # latents and grounds, each of which is then seen 16 times
SIDES = (144, 192, 256, 352)  # px at 250 ppi, of those
MIN_AGREEMENT = 0.7  # of the gradients with the truth, from 0 to 1, over the area of either
PRINTS, CLUTTERED = 56, 8  # views in a batch
TILT_SPREAD = 9.0  # degrees: the prints are taken to be upright, and are so within about this
TIP_SHARE = 0.18  # of the views, beside the usual parts
WEIGHTS = {TIP: 2.0, COVERAGE: 3.0, CLEAN: 1.0}  # of each loss, against that of the turn


def train_pose(
    prints: Sequence[TrainingPrint],
    make: LatentMaker,
    seed: int,
    progress: TrainingProgress,
    steps: int = STEPS,
) -> bytes:
    """The model file of the network that `engine/models/pose.py` runs."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    augment, chances = Augmenter(WINDOW, prints, rng), sampling_weights(prints)
    cluttered = _misread(make, max(1, int(MISREAD_PER_STEP * steps)), rng)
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


def _misread(make: LatentMaker, count: int, rng: Generator) -> list[ModelInput]:
    """What the gradients make of so many latents and grounds on which they are wrong."""
    found: list[ModelInput] = []
    while len(found) < count:
        made = make(int(rng.choice(SIDES)))
        working = cv2.resize(made.pixels, None, None, 2, 2, cv2.INTER_CUBIC)
        ridges = by_gradients(enhance(np.asarray(working, np.float32)))
        ours, true = ridges.foreground.mask[::2, ::2] > 0, made.mask > 0.5
        alike = (unit_vectors(ridges.flow[::2, ::2]) * made.field.conj()).real
        wrong = alike[ours & true].sum() < MIN_AGREEMENT * np.count_nonzero(ours | true)
        if wrong and ridges.model_input:
            found.append(ridges.model_input)
    return found


def _example(print_: TrainingPrint, augment: Augmenter, rng: Generator) -> tuple[Real, Real]:
    """A view, and the outputs wanted for it, up to that for coverage."""
    degrees, part = rng.uniform(0, 360), None
    if rng.random() < TIP_SHARE:
        part = random_tip(print_, rng)
    part = part or random_part(print_, rng)
    view, upright = augment.view(print_, degrees, part), -degrees
    if rng.random() < 0.5:
        view, upright = mirrored_view(view), degrees
    turns = np.exp(-0.5 * (degrees_apart(TURNS, upright) / TILT_SPREAD) ** 2)
    wanted = [*turns / turns.sum(), part.tip if part else 0.0, coverage(print_, part)]
    return view, np.array(wanted, np.float32)
