"""Training the matcher's descriptor, judge and signature, from views of fingers to a model file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, normalize, relu

from fingerclass_gui.domain.progress import TrainingProgress
from fingerclass_gui.engine.ridges.grid import Real
from fingerclass_gui.matching import template
from fingerclass_gui.matching.alignment import align
from fingerclass_gui.matching.matcher import FEATURE_GROUPS, POOLING_SCALE, seed_support
from fingerclass_gui.matching.minutiae import MAX_MINUTIAE
from fingerclass_gui.matching.networks import Perceptron, networks_to_bytes, run_perceptron
from fingerclass_gui.matching.template import DESCRIPTOR_LENGTH, SIGNATURE_LENGTH, WAVE_CHANNELS
from fingerclass_gui.matching.template_array import TemplateArray
from fingerclass_gui.training.matcher import dataset
from fingerclass_gui.training.matcher.dataset import FingerViews, MatedMinutiae
from fingerclass_gui.training.torch_layers import Muon, fast_arithmetic

# One finger in so many is kept for the judge, which must learn how far to trust descriptors of
# fingers that they were not fitted to.
JUDGE_EVERY = 4
FIRST_SEED = 1000  # far from those of the samples and the tests

DESCRIPTOR_WIDTHS = (512, 384)
DESCRIPTOR_BATCH = 256  # pairs of each variant
DESCRIPTOR_TEMPERATURE = 0.07

JUDGE_WIDTHS = {"theirs": 24, "ours": 8, "flow": 8}
MAX_ITEMS = {"theirs": MAX_MINUTIAE, "ours": MAX_MINUTIAE, "flow": 225}
JUDGE_HIDDEN = 48
MATES, NON_MATES = 4, 1000  # compared with each view
HARDEST, OTHERS = 14, 8  # non-mates kept: the best supported, and some to stand for the rest
ODDS = 30.0  # non-mates to a mate, so that the judge is best where false matches are rare
JUDGE_BATCH = 256
JUDGE_RATE, JUDGE_DECAY = 0.01, 0.02
JudgeExamples = dict[str, torch.Tensor]

SIGNATURE_WIDTH = 768
SIGNATURE_BATCH = 256  # fingers
SIGNATURE_TEMPERATURE = 0.05
SIGNATURE_DROPOUT = 0.3  # of the minutiae, so that no finger is known by a few of them

# Four fingers from one: a mirror image, or ink and paper swapped, is as good as another finger.
VARIANTS = 4
_FAR, _NEAR = template.FAR_SAMPLES, template.NEAR_SAMPLES
_ORDER = np.arange(len(_FAR) * template.INPUT_CHANNELS).reshape(len(_FAR), -1)
_MIRRORED = _ORDER[np.abs(_FAR[:, None] - _FAR.conj()).argmin(1)]
_MIRRORED[:, WAVE_CHANNELS] = _ORDER[np.abs(_NEAR[:, None] - _NEAR.conj()).argmin(1), WAVE_CHANNELS]

MUON_RATE, BIAS_RATE, MUON_DECAY = 0.02, 0.002, 0.05


class MatcherSteps(NamedTuple):
    """How many steps each network is trained for, and how many fingers are generated."""

    first_descriptor: int = 400
    descriptor: int = 2000
    judge: int = 6000
    signature: int = 800
    look_alikes: int = 20  # of each class


def train_matcher(
    fingers: Sequence[FingerViews], seed: int, steps: MatcherSteps, progress: TrainingProgress
) -> bytes:
    """The matcher's model file, trained on these fingers."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    fitted = [finger for place, finger in enumerate(fingers) if place % JUDGE_EVERY]
    # A first descriptor, from simulated views alone, finds the mates between true impressions.
    mates = (mates for finger in fitted for mates in dataset.mates_within_impressions(finger))
    descriptor = _train_descriptor(mates, steps.first_descriptor, progress, "A first descriptor")
    _describe_all(descriptor, fingers)
    mates = (mates for finger in fitted for mates in dataset.mates_between_impressions(finger))
    descriptor = _train_descriptor(mates, steps.descriptor, progress, "The descriptor")
    # Without look-alikes, the judge would take a like flow for a like finger.
    twins = dataset.synthetic_fingers(rng, range(FIRST_SEED, FIRST_SEED + steps.look_alikes))
    _describe_all(descriptor, [*fingers, *twins])
    trials = _judge_examples([*fingers[::JUDGE_EVERY], *twins], rng, progress)
    judge = _train_judge(trials, steps.judge, progress)
    signature = _train_signature(fingers, descriptor, steps.signature, rng, progress)
    return networks_to_bytes({"descriptor": descriptor, "signature": signature, **judge})


def _describe_all(descriptor: Perceptron, fingers: Sequence[FingerViews]) -> None:
    for first, second in fingers:
        for view in first + second:
            template.fill_descriptors(view.template, view.patches.astype(np.float32), descriptor)


def _train_descriptor(
    mates: Iterable[MatedMinutiae], steps: int, progress: TrainingProgress, title: str
) -> Perceptron:
    """A descriptor that tells a minutia's mate from all the others in a batch."""
    patches, pairs = _patches_and_pairs(mates)
    layers = _perceptron(patches[0].numel(), *DESCRIPTOR_WIDTHS, DESCRIPTOR_LENGTH)

    def similarity() -> torch.Tensor:
        chosen = torch.randint(pairs.shape[1], (VARIANTS, DESCRIPTOR_BATCH))
        batch = [_variant(patches[pairs[:, some]], number) for number, some in enumerate(chosen)]
        with fast_arithmetic():
            ones, others = normalize(layers(torch.hstack(batch)), dim=2)
            return ones @ others.T / DESCRIPTOR_TEMPERATURE

    return _fit_contrastive(layers, similarity, steps, progress, title)


def _patches_and_pairs(mates: Iterable[MatedMinutiae]) -> tuple[torch.Tensor, torch.Tensor]:
    """Every minutia's patch once, and each mated pair both ways round, as indices into them."""
    starts, arrays, pairs, count = {}, [], [], 0
    for one, other, in_one, in_other in mates:
        for view in (one, other):
            if view not in starts:
                starts[view], count = count, count + len(view.patches)
                arrays.append(view.patches)
        pairs.append(np.array([starts[one] + in_one, starts[other] + in_other]))
    joined = np.hstack(pairs)
    return torch.from_numpy(np.vstack(arrays)), torch.tensor(np.hstack([joined, joined[::-1]]))


def _judge_examples(
    fingers: Sequence[FingerViews], rng: np.random.Generator, progress: TrainingProgress
) -> JudgeExamples:
    """The features of each view against its finger's other impression, and against non-mates."""
    views = [(n, i, view) for n, finger in enumerate(fingers) for i in (0, 1) for view in finger[i]]
    finger, impression = np.array([view[:2] for view in views]).T
    templates, kept = TemplateArray(view.template for *_, view in views), defaultdict(list)
    shares = np.r_[np.ones(HARDEST), np.full(OTHERS, (NON_MATES - HARDEST) / OTHERS)] / NON_MATES
    for row, (*_, view) in enumerate(views):
        progress(row / len(views), "Trials for the judge")
        mated = (finger == finger[row]) & (impression != impression[row])
        mates = rng.permutation(np.flatnonzero(mated))[:MATES]
        others = rng.choice(np.flatnonzero(finger != finger[row]), NON_MATES)
        others = others[np.argsort(-seed_support(view.template, templates, others))]
        rows = np.r_[mates, others[:HARDEST], rng.choice(others[HARDEST:], OTHERS)]
        weights = np.r_[np.full(len(mates), 1 / len(mates)), ODDS * shares]
        for some, batch in templates.batches(rows, view.template):
            found = align(view.template, batch)
            for name in FEATURE_GROUPS:
                kept[name].append(_padded(found.features[name], MAX_ITEMS[name]))
            for name, values in ("whole", found.features["whole"]), ("weight", weights[some]):
                kept[name].append(values.astype(np.float16))
            kept["mated"].append((some < len(mates)).astype(np.float16))
    return {name: torch.from_numpy(np.concatenate(parts)) for name, parts in kept.items()}


def _padded(items: Real, count: int) -> np.typing.NDArray[np.float16]:
    return np.pad(items.astype(np.float16), ((0, 0), (0, count - items.shape[1]), (0, 0)))


def _train_judge(
    examples: JudgeExamples, steps: int, progress: TrainingProgress
) -> dict[str, Perceptron]:
    """The judge's networks, which give the log odds that a comparison is of one finger.

    This must compute what the matcher's scoring does.
    """
    parts = {g: _perceptron(examples[g].shape[2], JUDGE_WIDTHS[g]) for g in FEATURE_GROUPS}
    inputs = examples["whole"].shape[1] + sum(JUDGE_WIDTHS.values())
    parts["verdict"] = _perceptron(inputs, JUDGE_HIDDEN, 1)
    weights = torch.nn.ModuleDict(parts).parameters()
    adam = torch.optim.AdamW(weights, JUDGE_RATE, weight_decay=JUDGE_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, JUDGE_RATE, steps)
    for step in range(steps):
        progress(step / steps, "The judge")
        chosen = torch.randint(len(examples["mated"]), (JUDGE_BATCH,))
        batch = {name: values[chosen].float() for name, values in examples.items()}
        sums = [
            ((POOLING_SCALE * batch[name][:, None, :, 0]) @ relu(parts[name](batch[name])))[:, 0]
            for name in FEATURE_GROUPS
        ]
        odds = parts["verdict"](torch.hstack([batch["whole"], *sums]))[:, 0]
        binary_cross_entropy_with_logits(odds, batch["mated"], batch["weight"]).backward()
        adam.step()
        adam.zero_grad()
        schedule.step()
    return {name: _weights_of(part) for name, part in parts.items()}


def _train_signature(
    fingers: Sequence[FingerViews],
    descriptor: Perceptron,
    steps: int,
    rng: np.random.Generator,
    progress: TrainingProgress,
) -> Perceptron:
    """A network whose sum over a print's minutiae is alike only for impressions of one finger.

    This must compute what a template's signature does.
    """
    views = [view for finger in fingers for impression in finger for view in impression]
    table = torch.hstack([_variant_descriptors(view, descriptor) for view in views])
    table *= template.SIGNATURE_GAIN
    quality = torch.tensor(np.concatenate([view.template.points["quality"] for view in views]))
    ends = np.cumsum([0, *(len(view.patches) for view in views)])
    sizes = np.array([[len(impression) for impression in finger] for finger in fingers])
    firsts = sizes.cumsum().reshape(-1, 2) - sizes
    layers = _perceptron(DESCRIPTOR_LENGTH, SIGNATURE_WIDTH, SIGNATURE_LENGTH)

    def similarity() -> torch.Tensor:
        chosen = rng.permutation(len(fingers))[:SIGNATURE_BATCH]
        picked = rng.permuted(firsts[chosen] + rng.integers(sizes[chosen]), axis=1).ravel()
        spans = [np.arange(ends[view], ends[view + 1]) for view in picked]
        spans = [span[rng.random(len(span)) > SIGNATURE_DROPOUT] for span in spans]
        rows = torch.tensor(np.concatenate(spans))
        owners = torch.repeat_interleave(torch.tensor([len(span) for span in spans]))
        with fast_arithmetic():
            each = layers(table[owners // 2 % VARIANTS, rows]).float() * quality[rows, None]
        sums = normalize(torch.zeros(len(picked), SIGNATURE_LENGTH).index_add(0, owners, each))
        return sums[::2] @ sums[1::2].T / SIGNATURE_TEMPERATURE

    return _fit_contrastive(layers, similarity, steps, progress, "The signature")


def _variant_descriptors(view: dataset.MinutiaeView, descriptor: Perceptron) -> torch.Tensor:
    batch = torch.stack([_variant(torch.tensor(view.patches), n) for n in range(VARIANTS)])
    return normalize(torch.tensor(run_perceptron(descriptor, batch.numpy())), dim=2)


def _variant(patches: torch.Tensor, number: int) -> torch.Tensor:
    """Patches, shaped [..., sample, channel], in one of their variants and flattened."""
    mirrored, inverted = divmod(number, 2)
    signs = torch.ones(_ORDER.shape)
    signs[:, 1::2] *= (-1) ** mirrored  # the imaginary parts
    signs[:, WAVE_CHANNELS] *= (-1) ** inverted
    flat = patches.flatten(-2)
    return (flat[..., _MIRRORED.ravel()] if mirrored else flat) * signs.flatten()


def _perceptron(*widths: int) -> torch.nn.Sequential:
    """Linear layers, rectified but for the last, as `run_perceptron` computes them."""
    layers = [(torch.nn.Linear(*sizes), torch.nn.ReLU()) for sizes in pairwise(widths)]
    return torch.nn.Sequential(*[part for layer in layers for part in layer][:-1])


def _weights_of(layers: torch.nn.Sequential) -> Perceptron:
    linear = [layer for layer in layers if isinstance(layer, torch.nn.Linear)]
    return [(one.weight.detach().numpy().T.copy(), one.bias.detach().numpy()) for one in linear]


def _fit_contrastive(
    layers: torch.nn.Sequential,
    similarity: Callable[[], torch.Tensor],
    steps: int,
    progress: TrainingProgress,
    title: str,
) -> Perceptron:
    """Fit until the diagonal of each batch's `similarity`, a square of logits, stands out."""
    muon = Muon([weight for weight in layers.parameters() if weight.ndim == 2], MUON_DECAY)
    adam = torch.optim.Adam([bias for bias in layers.parameters() if bias.ndim == 1], BIAS_RATE)
    for step in range(steps):
        progress(step / steps, title)
        logits = similarity().float()
        torch.nn.functional.cross_entropy(logits, torch.arange(len(logits))).backward()
        muon.step(MUON_RATE * min(1, 2 * (1 - step / steps)))
        adam.step()
        adam.zero_grad()
    return _weights_of(layers)
