"""Searching with made latents, and the truth that comes with them."""

import numpy as np
import pytest

from benchmarks.made_latents import make_latent
from fingerclass_gui import api
from fingerclass_gui.matching.matcher import MATCH_THRESHOLD
from tests.support.prints import synthetic


@pytest.mark.parametrize(("code", "seed"), [("LL-1", 1), ("CT-1", 3), ("RL-1", 7)])
def test_a_latent_matches_its_print_at_the_true_turn_and_place(code, seed):
    made = make_latent(synthetic(code).pixels, seed)
    latent = api.template_of(api.decode_image(made.file, "latent.jpg", 0))
    own, other = (api.template_of(api.Print(synthetic(each).pixels)) for each in (code, "A-1"))
    found = api.match(latent, own)
    assert found.score > MATCH_THRESHOLD > api.match(latent, other).score
    assert np.cos(np.radians(found.turn - made.turn)) > np.cos(np.radians(5))
    pairs = [(latent.minutiae[a], own.minutiae[b]) for a, b in found.pairs]
    misses = [made.matrix @ (b.x, b.y, 1) - (a.x, a.y) for a, b in pairs]
    assert np.median(np.linalg.norm(misses, axis=1)) < 5
    assert np.mean([made.mask[round(a.y), round(a.x)] for a, _ in pairs]) > 0.9


def test_a_seed_gives_one_latent():
    first, again, other = (make_latent(synthetic("LL-1").pixels, seed) for seed in (1, 1, 2))
    assert first.file == again.file != other.file
