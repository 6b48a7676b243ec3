"""A model file is data from outside: whatever is wrong with it ends in one sentence."""

import hashlib
import io
import pickle
import zipfile

import numpy as np
import pytest

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.engine.models import archive, files
from fingerclass_gui.engine.models.archive import SUFFIX
from fingerclass_gui.engine.models.files import SHIPPED_NAMES, load_model
from tests.support.prints import analysis


def shipped(name):
    return (archive.SHIPPED_FOLDER / f"{name}{SUFFIX}").read_bytes()


def content(name):
    with archive.unpacked(shipped(name)) as (header, arrays):
        return header, {key: array.copy() for key, array in arrays.items()}


def zipped(name, data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        file.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize("name", SHIPPED_NAMES)
def test_a_model_is_the_same_after_saving(name, tmp_path):
    model, path = load_model(name), tmp_path / "mine.fcmodel"
    assert (model.name, model.sha256) == (name, hashlib.sha256(shipped(name)).hexdigest())
    path.write_bytes(files.to_bytes(model))
    copy = load_model(str(path))
    assert copy.name == "mine.fcmodel"
    assert copy.predict(analysis("A-2")) == model.predict(analysis("A-2"))


def test_a_file_is_read_once_until_it_changes(tmp_path):
    path = tmp_path / "model"
    path.write_bytes(shipped("cnn"))
    assert load_model(str(path)) is load_model(str(path))
    path.write_bytes(shipped("svm"))
    assert load_model(str(path)).kind == "svm"


@pytest.mark.parametrize("name", ["", "nonsense", "a\0b", "."])
def test_a_name_that_is_no_model(name):
    with pytest.raises(UnreadableError, match="model file"):
        load_model(name)


@pytest.mark.parametrize(
    "data",
    [b"", b"text", pickle.dumps({}), zipped("other.txt", "x"), zipped("header.json", "[]")],
    ids=["empty", "text", "pickle", "other zip", "other header"],
)
def test_a_foreign_file(data):
    with pytest.raises(UnreadableError, match="not a FingerClass model"):
        files.from_bytes(data, "")


def test_the_denoiser_is_no_classifier():
    with pytest.raises(UnreadableError, match="does not hold a classifier"):
        files.from_bytes(shipped("denoiser"), "")


def test_a_later_format():
    with pytest.raises(UnreadableError, match="format version 99"):
        files.from_bytes(archive.pack({"version": 99}, {}), "")


def test_a_file_cut_short_or_with_a_wrong_byte():
    data = shipped("cnn")
    middle = len(data) // 2
    for damaged in (data[:middle], data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]):
        with pytest.raises(UnreadableError, match="damaged"):
            files.from_bytes(damaged, "")


def test_a_file_that_unpacks_past_the_limit(monkeypatch):
    data = archive.pack({}, {"zeros": np.zeros(10_000)})
    monkeypatch.setattr(archive, "MAX_BYTES", 2 * len(data))
    with pytest.raises(UnreadableError, match="too large"):
        files.from_bytes(data, "")


@pytest.mark.parametrize(
    ("name", "key", "change"),
    [
        ("cnn", "0.1.weights", lambda a: a[:, 1:]),
        ("cnn", "0.1.weights", lambda a: a[..., 1:]),
        ("cnn", "0.1.bias", lambda a: a * np.nan),
        ("cnn", "0.attention", lambda a: a.astype(str)),
        ("cnn", "0.head.weights", lambda a: a[1:]),
        ("forest", "0.head.children", lambda a: a * 0),
        ("forest", "0.head.children", lambda a: a.astype(int) + 1),
        ("forest", "0.head.feature", lambda a: a.astype(int) + 1000),
        ("forest", "0.head.roots", lambda a: a[:0]),
        ("svm", "0.head.gamma", lambda a: -a),
        ("knn", "0.head.count", lambda a: a * 0),
        ("knn", "0.head.shares", lambda a: -a),
    ],
)
def test_an_array_that_does_not_fit(name, key, change):
    header, arrays = content(name)
    arrays[key] = change(arrays[key])
    with pytest.raises(UnreadableError, match="damaged"):
        files.from_bytes(archive.pack(header, arrays), "")


@pytest.mark.parametrize(
    "change",
    [
        lambda header: header.pop("stages"),
        lambda header: header["stages"].clear(),
        lambda header: header["stages"][0]["weights"].append(1),
        lambda header: header["stages"][0].update(threshold=float("nan")),
        lambda header: header["members"][0].update(head="oracle"),
        lambda header: header["members"][0]["window"].update(size=10**6),
        lambda header: header["members"][0]["layers"][0].update(residual=True),
        lambda header: header["patterns"].reverse(),
    ],
)
def test_a_header_that_does_not_fit(change):
    header, arrays = content("cnn")
    change(header)
    with pytest.raises(UnreadableError, match="damaged"):
        files.from_bytes(archive.pack(header, arrays), "")


def test_weights_that_overflow_give_no_opinion():
    header, arrays = content("cnn")
    arrays |= {k: np.full_like(a, 60_000) for k, a in arrays.items() if k.endswith("weights")}
    prediction = files.from_bytes(archive.pack(header, arrays), "").predict(analysis("LL-1"))
    assert prediction.doubtful
    assert sum(prediction.probabilities.values()) == pytest.approx(1)
