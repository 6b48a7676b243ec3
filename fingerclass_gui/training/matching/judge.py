"""Training the judge to give the log odds that a comparison is of one finger."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, relu

from fingerclass_gui.search.comparison import compare
from fingerclass_gui.search.matcher import GROUPS, POOLED
from fingerclass_gui.search.network import Stack
from fingerclass_gui.search.shelf import Shelf
from fingerclass_gui.training.learning.lessons import Progress
from fingerclass_gui.training.matching.stacks import module, stack_of
from fingerclass_gui.training.matching.views import Finger

WIDTHS = {"theirs": 24, "ours": 8, "flow": 8}
HIDDEN = 48
STRANGERS = 300  # compared with each view
HARDEST, OTHERS = 10, 6  # of them are kept: the best supported, and some to stand for the rest
ODDS = 30.0  # impostors to a mate, so that the judge is best where false matches are rare
ITEMS = 160  # in a group, at most
BATCH = 256
RATE = 0.01

Trials = dict[str, torch.Tensor]


def hold_trials(fingers: Sequence[Finger], rng: np.random.Generator, progress: Progress) -> Trials:
    """Compare each view with its finger's other impression, and with strangers."""
    views = [(f, i, v) for f, pair in enumerate(fingers) for i in (0, 1) for v in pair[i]]
    finger, impression = np.array([view[:2] for view in views]).T
    shelf, kept = Shelf(view[2].template for view in views), defaultdict(list)
    for row, (_, _, view) in enumerate(views):
        progress(row / len(views), "Comparing prints for the judge")
        mates = np.flatnonzero((finger == finger[row]) & (impression != impression[row]))[:4]
        strangers = rng.choice(np.flatnonzero(finger != finger[row]), STRANGERS)
        support = np.zeros(STRANGERS)
        for some, tray in shelf.trays(strangers):
            support[some] = compare(view.template, tray).whole[:, 0]
        order = np.argsort(-support)
        chosen = [*order[:HARDEST], *rng.choice(order[HARDEST:], OTHERS)]
        rows = np.r_[mates, strangers[chosen]]
        shares = np.r_[np.ones(HARDEST), np.full(OTHERS, (STRANGERS - HARDEST) / OTHERS)]
        weights = np.r_[np.full(len(mates), 1 / len(mates)), shares * ODDS / STRANGERS]
        for some, tray in shelf.trays(rows):
            found = compare(view.template, tray)
            for name in GROUPS:
                kept[name].append(_packed(getattr(found, name), name))
            kept["whole"].append(found.whole)
            kept["weight"].append(weights[some].astype(np.float32))
            kept["mated"].append((some < len(mates)).astype(np.float32))
    return {name: torch.tensor(np.concatenate(parts)) for name, parts in kept.items()}


def _packed(items, name):
    size = ITEMS if name == "flow" else 96
    order = np.argsort(items[..., 0] == 0, axis=1, kind="stable")[:, :size]
    items = np.take_along_axis(items, order[..., None], axis=1).astype(np.float16)
    return np.pad(items, ((0, 0), (0, size - items.shape[1]), (0, 0)))


def train_judge(trials: Trials, steps: int, progress: Progress) -> dict[str, Stack]:
    """The network computes what `matcher.judge` does."""
    parts = {name: module(trials[name].shape[2], WIDTHS[name]) for name in GROUPS}
    parts["verdict"] = module(trials["whole"].shape[1] + sum(WIDTHS.values()), HIDDEN, 1)
    adam = torch.optim.AdamW(torch.nn.ModuleDict(parts).parameters(), RATE, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, RATE, steps)
    for step in range(steps):
        progress(step / steps, "Training the judge")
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
