"""Fitting a model to labelled prints."""

import importlib.util
import sys
from dataclasses import replace

import numpy as np
import pytest

from fingerclass_gui import api
from fingerclass_gui.domain.errors import TrainingError, UnreadableError
from fingerclass_gui.engine.models.files import load_model
from fingerclass_gui.training.classifier import fitting
from fingerclass_gui.training.classifier.dataset import TrainingExample
from fingerclass_gui.training.classifier.fitting import fit
from tests.support.prints import analysis, synthetic

CODES = ["A-1", "A-3", "CT-1", "LL-1", "RL-2"]
needs_torch = pytest.mark.skipif(
    not importlib.util.find_spec("torch"), reason="PyTorch, of the train extra, is not installed"
)


def example(code, seed):
    pattern = api.Secondary(code).pattern
    return TrainingExample(
        lambda: api.Print(synthetic(code, seed).pixels), pattern, None, f"{code} {seed}"
    )


EXAMPLES = [example(code, seed) for seed in (1, 2) for code in CODES]


def unreadable():
    raise UnreadableError("The file is empty.")


def best(probabilities):
    return max(probabilities, key=probabilities.get)


@pytest.mark.parametrize("kind", ["forest", "svm", "knn", pytest.param("cnn", marks=needs_torch)])
def test_a_fitted_model_is_a_file_that_classifies(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "STEPS", (2, 2))
    shares = []
    fitted = fit(EXAMPLES, kind, seed=3, progress=lambda share, _: shares.append(round(share, 9)))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert [index for index, _ in fitted.validation] == list(range(10))
    assert sum(best(found) is EXAMPLES[i].pattern for i, found in fitted.validation) >= 9

    path = tmp_path / "mine.fcmodel"
    path.write_bytes(fitted.to_bytes())
    prediction = load_model(str(path)).predict(analysis("LL-2"))
    assert prediction.pattern is api.Pattern.LEFT_LOOP
    assert prediction == fitted.model.predict(analysis("LL-2"))


def test_the_labels_are_what_is_learned():
    swap = {api.Pattern.WHORL: api.Pattern.PLAIN_ARCH, api.Pattern.PLAIN_ARCH: api.Pattern.WHORL}
    swapped = [replace(one, pattern=swap.get(one.pattern, one.pattern)) for one in EXAMPLES]
    assert fit(swapped, "knn").model.predict(analysis("CT-1")).pattern is api.Pattern.PLAIN_ARCH


def test_a_finger_never_validates_itself():
    """Eight copies of a mislabelled print would vouch for each other if they were parted."""
    wrong = replace(example("CT-1", 3), pattern=api.Pattern.PLAIN_ARCH)
    validation = fit(EXAMPLES + [wrong] * 8, "knn").validation
    assert {best(found) for _, found in validation[10:]} == {api.Pattern.WHORL}


def test_the_seed_decides_the_file():
    first, again, other = (fit(EXAMPLES, "knn", seed=seed).to_bytes() for seed in (1, 1, 2))
    assert first == again != other


def test_unusable_prints_are_skipped_with_a_note():
    blank = TrainingExample(lambda: api.Print(np.zeros((99, 99), np.uint8)), api.Pattern.WHORL)
    nameless = [replace(one, finger=None) for one in EXAMPLES]
    fitted = fit([TrainingExample(unreadable, api.Pattern.WHORL), blank, *nameless], "knn")
    assert [index for index, _ in fitted.validation] == list(range(2, 12))
    assert fitted.notes[0] == "Print 1 was skipped. The file is empty."
    assert "No ridges" in fitted.notes[1]
    assert "no finger named: 10" in fitted.notes[2]


@pytest.mark.parametrize("at", [0, 0.2, 0.9])
def test_progress_can_cancel(at):
    def cancel(share, doing):
        if share >= at:
            raise InterruptedError(doing)

    with pytest.raises(InterruptedError):
        fit(EXAMPLES, "knn", progress=cancel)


@pytest.mark.parametrize(
    ("examples", "kind", "words"),
    [
        ([], "knn", "at least 10 fingers, and has 0"),
        (EXAMPLES[:5] * 4, "knn", "and has 5"),
        ([replace(one, load=unreadable) for one in EXAMPLES], "knn", "unreadable or blank: 10"),
        ([example("LL-1", seed) for seed in range(10)], "knn", "tented arch has 0, whorl has 0"),
        (EXAMPLES, "auto", "one of forest, svm, knn, cnn"),
    ],
)
def test_what_cannot_be_fitted_is_explained(examples, kind, words):
    with pytest.raises(TrainingError, match=words):
        fit(examples, kind)


@pytest.mark.parametrize(("kind", "module"), [("forest", "sklearn"), ("cnn", "torch")])
def test_a_missing_extra_is_named(kind, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(TrainingError, match=r"pip install \S+ in a clone"):
        fit(EXAMPLES, kind)
