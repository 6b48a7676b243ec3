"""The command that rebuilds the shipped models."""

import sys
from functools import partial

import pytest

from fingerclass_gui.engine.models.archive import unpacked
from fingerclass_gui.training import rebuild
from tests.support import ROOT
from tests.support.prints import synthetic
from tests.training.test_fitting import needs_torch


def run(monkeypatch, *words):
    monkeypatch.setattr(sys, "argv", ["rebuild", *map(str, words)])
    rebuild.main()


def test_lettering_needs_fonts(tmp_path, monkeypatch, capsys):
    for fonts in ([], ["--fonts", tmp_path]):
        with pytest.raises(SystemExit, match="2"):
            run(monkeypatch, tmp_path, "lettering", "--output", tmp_path, *fonts)
        assert "lettering needs --fonts" in capsys.readouterr().err


@needs_torch
def test_lettering_is_built_when_it_is_named(tmp_path, monkeypatch):
    from fingerclass_gui.training import lettering

    monkeypatch.setattr(rebuild.cv2, "setNumThreads", lambda _: None)  # it would outlast the test
    monkeypatch.setattr(lettering, "SHEETS", 2)
    monkeypatch.setattr(lettering, "background_prints", lambda _: [synthetic("LL-1").pixels])
    monkeypatch.setattr(lettering, "train_lettering", partial(lettering.train_lettering, steps=2))
    (tmp_path / "sd4-train").mkdir()
    (tmp_path / "sd4-train/labels.csv").write_text("file\n")
    fonts, output = ROOT / "resources/fonts", tmp_path / "models"
    run(monkeypatch, tmp_path, "lettering", "--fonts", fonts, "--output", output)
    (written,) = output.iterdir()
    with unpacked(written.read_bytes()) as (header, _):
        assert (written.name, header["kind"]) == ("lettering.fcmodel", "lettering")
