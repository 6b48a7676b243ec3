"""Training the judge to give the log odds that a comparison is of one finger."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, relu

from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search.comparison import compare
from fingerclass_gui.search.matcher import GROUPS, POOLED, supports
from fingerclass_gui.search.minutiae import MOST
from fingerclass_gui.search.network import Stack
from fingerclass_gui.search.shelf import Shelf
from fingerclass_gui.training.matching.stacks import module, stack_of
from fingerclass_gui.training.matching.views import Finger

WIDTHS = {"theirs": 24, "ours": 8, "flow": 8}
ITEMS = {"theirs": MOST, "ours": MOST, "flow": 225}  # at most
HIDDEN = 48
MATES, STRANGERS = 4, 1000  # compared with each view
HARDEST, OTHERS = 14, 8  # strangers are kept: the best supported, and some to stand for the rest
ODDS = 30.0  # strangers to a mate, so that the judge is best where false matches are rare
BATCH = 256
RATE, DECAY = 0.01, 0.02

Trials = dict[str, torch.Tensor]


def hold_trials(
    fingers: Sequence[Finger], rng: np.random.Generator, progress: Callable[[float], None]
) -> Trials:
    """Compare each view with its finger's other impression, and with strangers."""
    views = [(n, i, view) for n, finger in enumerate(fingers) for i in (0, 1) for view in finger[i]]
    finger, impression = np.array([view[:2] for view in views]).T
    shelf, kept = Shelf(view.template for *_, view in views), defaultdict(list)
    shares = np.r_[np.ones(HARDEST), np.full(OTHERS, (STRANGERS - HARDEST) / OTHERS)] / STRANGERS
    for row, (*_, view) in enumerate(views):
        progress(row / len(views))
        mated = (finger == finger[row]) & (impression != impression[row])
        mates = rng.permutation(np.flatnonzero(mated))[:MATES]
        strangers = rng.choice(np.flatnonzero(finger != finger[row]), STRANGERS)
        strangers = strangers[np.argsort(-supports(view.template, shelf, strangers))]
        rows = np.r_[mates, strangers[:HARDEST], rng.choice(strangers[HARDEST:], OTHERS)]
        weights = np.r_[np.full(len(mates), 1 / len(mates)), ODDS * shares]
        for some, tray in shelf.trays(rows):
            found = compare(view.template, tray)
            for name in GROUPS:
                kept[name].append(_padded(getattr(found, name), ITEMS[name]))
            for name, values in ("whole", found.whole), ("weight", weights[some]):
                kept[name].append(values.astype(np.float16))
            kept["mated"].append((some < len(mates)).astype(np.float16))
    return {name: torch.from_numpy(np.concatenate(parts)) for name, parts in kept.items()}


def _padded(items: Real, count: int) -> np.typing.NDArray[np.float16]:
    return np.pad(items.astype(np.float16), ((0, 0), (0, count - items.shape[1]), (0, 0)))


def train_judge(trials: Trials, steps: int, progress: Callable[[float], None]) -> dict[str, Stack]:
    """The network computes what `matcher.judge` does."""
    parts = {name: module(trials[name].shape[2], WIDTHS[name]) for name in GROUPS}
    parts["verdict"] = module(trials["whole"].shape[1] + sum(WIDTHS.values()), HIDDEN, 1)
    adam = torch.optim.AdamW(torch.nn.ModuleDict(parts).parameters(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, RATE, steps)
    for step in range(steps):
        progress(step / steps)
        chosen = torch.randint(len(trials["mated"]), (BATCH,))
        batch = {name: values[chosen].float() for name, values in trials.items()}
        sums = [
            ((POOLED * batch[name][:, None, :, 0]) @ relu(parts[name](batch[name])))[:, 0]
            for name in GROUPS
        ]
        odds = parts["verdict"](torch.hstack([batch["whole"], *sums]))[:, 0]
        binary_cross_entropy_with_logits(odds, batch["mated"], batch["weight"]).backward()
        adam.step()
        adam.zero_grad()
        schedule.step()
    return {name: stack_of(part) for name, part in parts.items()}
