"""The shipped classifiers, on generated prints and on real ones."""

import csv
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.accuracy import MIRRORED, tilted
from benchmarks.models import right
from fingerclass_gui import api
from fingerclass_gui.engine.models.archive import SHIPPED_FOLDER
from fingerclass_gui.engine.models.ensemble import probabilities_of
from fingerclass_gui.engine.models.files import SHIPPED_NAMES, load_model
from fingerclass_gui.engine.models.network import ConvLayer, ConvNetwork
from tests.support.prints import analysis, synthetic

every_model = pytest.mark.parametrize("name", SHIPPED_NAMES)


def predicted(pixels, name="auto", turn=0.0):
    return load_model(name).predict(api.analyse(api.Print(np.ascontiguousarray(pixels))), turn)


@every_model
@pytest.mark.parametrize("secondary", api.Secondary)
def test_a_sample_gets_its_own_pattern(name, secondary):
    (path,) = api.SAMPLES.glob(f"synthetic-{secondary}-*")
    prediction = predicted(api.read_prints(path)[0].pixels, name)
    assert prediction.pattern is secondary.pattern
    assert sum(prediction.probabilities.values()) == pytest.approx(1)
    assert prediction.pattern not in prediction.references


@every_model
@pytest.mark.parametrize("code", ["A-2", "LL-2"])
def test_a_mirror_swaps_the_loops_and_nothing_else(name, code):
    pixels = synthetic(code).pixels
    direct, flipped = predicted(pixels, name), predicted(pixels[:, ::-1], name)
    swapped = {MIRRORED.get(p, p): value for p, value in direct.probabilities.items()}
    assert flipped.probabilities == pytest.approx(swapped, abs=0.02)


@pytest.mark.parametrize("degrees", [-30, 30])
@pytest.mark.parametrize("code", ["A-1", "A-3", "CT-1", "LL-1", "RL-2"])
def test_a_tilt_changes_nothing(code, degrees):
    pixels = tilted(api.Print(synthetic(code).pixels), degrees).pixels
    assert predicted(pixels).pattern is api.Secondary(code).pattern


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_turn_is_anticlockwise(quarters):
    pixels = synthetic("A-2").pixels
    put_right = predicted(np.rot90(pixels, -quarters), turn=90 * quarters)
    assert put_right.probabilities == pytest.approx(predicted(pixels).probabilities, abs=0.02)


def test_a_class_letter_on_the_card_is_not_read():
    card = np.pad(synthetic("LL-1").pixels, ((120, 0), (0, 0)), mode="edge")
    written = cv2.putText(card.copy(), "W  R", (40, 70), cv2.FONT_HERSHEY_SIMPLEX, 2, (30,), 4)
    assert predicted(written).probabilities == pytest.approx(
        predicted(card).probabilities, abs=0.005
    )


@every_model
@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (400, 400)])
def test_a_blank_image_is_doubtful_and_rests_on_the_frequencies(name, shape):
    prediction = predicted(np.full(shape, 255, np.uint8), name)
    assert prediction.doubtful
    assert not prediction.references
    assert list(prediction.probabilities.values()) == pytest.approx(probabilities_of(np.zeros(5)))


def test_a_print_in_the_corner_of_a_page_is_judged_as_it_is_alone():
    pixels = synthetic("RL-1").pixels
    page = np.pad(pixels, ((1200, 0), (1000, 0)), constant_values=int(pixels[0].mean()))
    assert predicted(page).probabilities == pytest.approx(predicted(pixels).probabilities, abs=0.01)


@pytest.mark.parametrize(
    ("thresholds", "looks", "doubtful"), [((0, 1), 1, False), ((1, 0), 2, False), ((1, 1), 2, True)]
)
def test_only_a_doubtful_print_gets_a_second_look(thresholds, looks, doubtful):
    model = load_model("auto")
    stages = [replace(s, threshold=t) for s, t in zip(model.stages, thresholds, strict=True)]
    prediction = replace(model, stages=stages).predict(analysis("CT-1"))
    assert (len(prediction.stages), prediction.doubtful) == (looks, doubtful)
    assert prediction.probabilities == prediction.stages[-1].probabilities


def test_threads_get_their_own_answers():
    analyses = [analysis(code) for code in ("A-1", "CT-1", "LL-1", "RL-2")] * 10
    predict = load_model("auto").predict
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(predict, analyses)) == list(map(predict, analyses))


def test_a_network_computes_what_its_layers_say():
    rng = np.random.default_rng(0)
    layer = ConvLayer(rng.normal(size=(1, 1, 3, 3)), np.array([0.5]), residual=True)
    network, image = ConvNetwork([layer]), rng.normal(size=(12, 10)).astype(np.float32)
    filtered = cv2.filter2D(
        image, -1, network.layers[0].weights[0, 0], borderType=cv2.BORDER_CONSTANT
    )
    expected = image + np.maximum(filtered + 0.5, 0)
    assert network(image[None, None])[0, 0] == pytest.approx(expected, abs=1e-4)


def test_no_training_package_is_imported_until_it_is_needed():
    code = (
        "import sys, fingerclass_gui.training, fingerclass_gui.engine.models.files as m;"
        "[m.load_model(name) for name in m.SHIPPED_NAMES];"
        "sys.exit(bool({'torch', 'sklearn'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=SHIPPED_FOLDER.parents[1])


def test_the_models_fit_in_15_mb():
    assert sum(path.stat().st_size for path in SHIPPED_FOLDER.iterdir()) <= 15e6


def test_real_prints_that_the_models_learned_from_are_still_right(shared):
    """This shows that the engine still feeds them as it did. It says nothing of accuracy."""
    folder = shared / "data/sd4-train"
    rows = list(csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()))[::7]
    analyses = [api.analyse(api.read_prints(folder / row["file"])[0]) for row in rows]
    for name in SHIPPED_NAMES:
        answers = [load_model(name).predict(one).pattern for one in analyses]
        assert np.mean(list(map(right, rows, answers))) >= 0.95, name


@pytest.mark.parametrize(("kernel", "stride"), [(1, 1), (3, 1), (3, 2), (4, 2), (5, 1)])
@pytest.mark.parametrize("shape", [(8, 8), (13, 6), (2, 3)])
def test_a_layer_is_the_sum_of_its_channels_filtered(kernel, stride, shape, monkeypatch):
    monkeypatch.setattr("fingerclass_gui.engine.models.convolution.BAND", 500)
    rng = np.random.default_rng(kernel)
    network = ConvNetwork(
        [ConvLayer(rng.normal(size=(4, 3, kernel, kernel)), np.zeros(4), stride, False)]
    )
    (layer,), batch = network.layers, rng.normal(size=(2, 3, *shape)).astype(np.float32)
    framed = np.pad(batch, [(0, 0)] * 2 + [(layer.padding,) * 2] * 2)
    windows = np.lib.stride_tricks.sliding_window_view(framed, (kernel, kernel), (2, 3))
    expected = np.einsum("niyxkl,oikl->noyx", windows[:, :, ::stride, ::stride], layer.weights)
    assert network(batch) == pytest.approx(expected, abs=2e-4)
