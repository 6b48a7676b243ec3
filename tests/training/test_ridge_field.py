"""The generator of latents, and the training of the ridge and pose networks."""

import numpy as np

from fingerclass_gui import api
from fingerclass_gui.domain.progress import no_training_progress
from fingerclass_gui.engine.models import archive
from fingerclass_gui.engine.ridges.orientation import local_flow
from fingerclass_gui.training.classifier.dataset import GENERATED, TrainingPrint
from fingerclass_gui.training.ridge_field import latents
from tests.support.prints import analysis
from tests.training.test_fitting import needs_torch


def corpus():
    found = analysis("LL-1")
    return [TrainingPrint(found.model_input, api.Pattern.LEFT_LOOP, (), "", GENERATED, found.print)]


def maker(seed=0):
    return latents.LatentMaker(corpus(), np.random.default_rng(seed), layers=1)


def test_a_seed_gives_the_same_latents_and_some_bare_grounds():
    first, again = ([make(96) for _ in range(30)] for make in (maker(), maker()))
    assert all(np.array_equal(a.pixels, b.pixels) for a, b in zip(first, again, strict=True))
    assert 0 < sum(not one.mask.any() for one in first) < 15


def test_the_true_field_runs_along_the_ridges_that_are_drawn(monkeypatch):
    monkeypatch.setattr(latents, "PLAIN_SHARE", 1)
    monkeypatch.setattr(latents, "BARE_SHARE", 0)
    make = maker()
    for made in (make(160) for _ in range(8)):
        agreement = (local_flow(made.pixels) * made.field.conj())[made.mask == 1].mean()
        assert abs(np.angle(agreement, deg=True)) < 4
        assert abs(agreement) > 0.4


@needs_torch
def test_the_recipes_give_networks_of_the_shipped_shapes():
    from fingerclass_gui.training.pose import train_pose
    from fingerclass_gui.training.ridge_field.network import train_ridge_field

    def layout(content):
        with archive.unpacked(content) as (header, arrays):
            return header, {name: array.shape for name, array in arrays.items()}

    make, progress = maker(), no_training_progress
    assert layout(train_ridge_field(make, 0, progress, 2)) == layout(archive.read_shipped("ridges"))
    assert layout(train_pose(corpus(), make, 0, progress, 2)) == layout(
        archive.read_shipped("pose")
    )
