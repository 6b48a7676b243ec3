"""The parts of training that have an exact answer."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from fingerclass_gui import api
from fingerclass_gui.domain.progress import no_training_progress
from fingerclass_gui.engine.models import files
from fingerclass_gui.engine.models.files import SHIPPED_NAMES
from fingerclass_gui.engine.models.heads import MIN_VOTE, PATTERNS, softmax
from fingerclass_gui.engine.models.views import ModelInput, SampleWindow
from fingerclass_gui.training.classifier import augmentation
from fingerclass_gui.training.classifier.calibration import calibrate
from fingerclass_gui.training.classifier.dataset import FULL, TrainingPrint
from fingerclass_gui.training.classifier.heads import forest_of
from fingerclass_gui.training.classifier.shipped import ShippedClassifiers
from tests.support.prints import analysis, synthetic
from tests.training.test_fitting import CODES, needs_torch


def test_the_engines_forest_votes_as_scikit_learns_does():
    rng = np.random.default_rng(0)
    rows, unseen = rng.normal(size=(2, 200, 6)).astype(np.float32)
    forest = RandomForestClassifier(10, min_samples_leaf=3, random_state=0)
    forest.fit(rows, rows[:, :5].argmax(axis=1))
    shares = np.exp(forest_of(forest).scores(unseen)) - MIN_VOTE
    assert shares == pytest.approx(forest.predict_proba(unseen), abs=1e-3)


def test_calibration_recovers_the_true_gain():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(3000, 5))
    labels = [rng.choice(5, p=row) for row in softmax(3 * scores)]
    prints = [TrainingPrint(None, PATTERNS[label], (), "") for label in labels]
    assert calibrate(scores, prints).gain == pytest.approx(3, rel=0.1)


def test_ten_right_answers_do_not_make_a_model_certain():
    prints = [TrainingPrint(None, pattern, (), "") for pattern in PATTERNS * 2]
    scores = np.tile(np.eye(5), (2, 1)) * 5
    assert softmax(calibrate(scores, prints).gain * scores).max() < 0.95


def test_a_warped_flow_still_runs_along_the_warped_ridges(monkeypatch):
    """The ridges are level, so in a view they are the contours of the row that was sampled."""
    monkeypatch.setattr(augmentation, "flow_channels", lambda flow: flow)
    for name in ("SMOOTH_SHARE", "SMUDGE_SHARE"):
        monkeypatch.setattr(augmentation, name, 0)
    monkeypatch.setattr(augmentation, "SQUEEZE_SPREAD", 0.15)
    sampled = []
    monkeypatch.setattr(
        augmentation, "flow_at", lambda _, places: sampled.append(places) or np.ones_like(places)
    )
    print_ = TrainingPrint(ModelInput(np.ones((9, 9), np.complex64), 0j), api.Pattern.WHORL, (), "")
    augment = augmentation.Augmenter(SampleWindow(32, 2.0), [print_], np.random.default_rng(0))
    for _ in range(5):
        flow = augment(print_)
        by_y, by_x = np.gradient(sampled[-1].imag)
        assert np.abs(np.angle(flow / (by_y - 1j * by_x) ** 2)).max() < 0.02


def test_the_focus_is_at_the_core():
    found = analysis("LL-1")
    focus = TrainingPrint(found.model_input, api.Pattern.LEFT_LOOP, (), "").focus
    assert abs(focus - found.grid.place(synthetic("LL-1").marks[0].point)) < 8


@needs_torch
def test_the_recipe_builds_every_shipped_model_and_repeats_itself(tmp_path):
    prints = [
        TrainingPrint(
            analysis(code, seed).model_input,
            api.Secondary(code).pattern,
            (),
            f"{code}{seed}",
            FULL,
        )
        for seed in (1, 2)
        for code in CODES
    ]
    (tmp_path / "again").mkdir()
    recipe, again = (
        ShippedClassifiers(prints, 0, work, no_training_progress, 2)
        for work in (tmp_path, tmp_path / "again")
    )
    for name in SHIPPED_NAMES:
        model, probabilities = recipe.build(name)
        assert files.from_bytes(files.to_bytes(model), name).kind == name
        assert probabilities.sum(axis=1) == pytest.approx(np.ones(10))
    assert files.to_bytes(recipe.build("auto")[0]) == files.to_bytes(again.build("auto")[0])


@needs_torch
def test_the_denoiser_has_three_layers():
    from fingerclass_gui.engine.models.archive import unpacked
    from fingerclass_gui.training.denoiser import train_denoiser

    with unpacked(train_denoiser([synthetic("LL-1").pixels], 0, no_training_progress, steps=2)) as (
        header,
        _,
    ):
        assert [layer["rectified"] for layer in header["layers"]] == [True, True, False]
