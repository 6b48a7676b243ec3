"""Synthetic prints are what they claim to be."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from fingerclass_gui.domain.classes import Primary, Secondary
from fingerclass_gui.domain.points import Kind
from fingerclass_gui.synthetic import flow
from fingerclass_gui.training import samples
from fingerclass_gui.training.generator import depth_at, generate, random_layout
from tests.support import ROOT

SHIPPED = ROOT / "resources" / "samples"
COUNTS = {"A-1": (0, 0), "CT-1": (2, 2), "CT-2": (2, 1), "CT-3": (2, 0)}
COUNTS |= {"LL-2": (1, 0), "RL-2": (1, 0)}

every_class = pytest.mark.parametrize("secondary", Secondary)


@cache
def sample(secondary):
    return generate(secondary, samples.SEEDS[secondary])


def wrapped(degrees):
    return (degrees + 90) % 180 - 90


def field_error(made):
    """Degrees between the stated field and the one that the gradients show, inside the mask."""
    grey = made.pixels.astype(np.float32)
    right, up = cv2.Scharr(grey, -1, 1, 0), -cv2.Scharr(grey, -1, 0, 1)
    sin, cos = (cv2.GaussianBlur(part, (0, 0), 6) for part in (2 * right * up, right**2 - up**2))
    seen = np.degrees(np.arctan2(sin, cos)) / 2 + 90
    return np.abs(wrapped(seen - made.orientation))[made.mask]


def test_the_same_seed_gives_the_same_pixels():
    assert np.array_equal(generate(Secondary.LL_1, 7).pixels, generate(Secondary.LL_1, 7).pixels)


def test_another_seed_gives_another_finger():
    one, other = generate(Secondary.LL_1, 7), generate(Secondary.LL_1, 8)
    assert one.marks != other.marks
    assert not np.array_equal(one.mask, other.mask)


def test_noise_spoils_the_print_and_leaves_the_truth():
    clean, poor = (generate(Secondary.CT_1, noise=noise) for noise in (0, 1))
    assert clean.marks == poor.marks
    assert np.array_equal(clean.orientation, poor.orientation)
    assert np.array_equal(clean.mask, poor.mask)
    assert field_error(clean).mean() < field_error(poor).mean() < 10


@pytest.mark.parametrize("wrong", [{"noise": -0.1}, {"noise": 2}, {"noise": np.nan}, {"seed": -1}])
def test_arguments_out_of_range_are_refused(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        generate(Secondary.A_1, **wrong)


@every_class
def test_dark_ridges_follow_the_stated_field(secondary):
    made = sample(secondary)
    assert (made.pixels.dtype, made.orientation.dtype, made.mask.dtype) == ("u1", "f4", bool)
    assert made.pixels.shape == made.orientation.shape == made.mask.shape == (512, 512)
    assert 0 <= made.orientation.min() <= made.orientation.max() < 180
    assert made.pixels[made.mask].mean() < 170 < made.pixels[~made.mask].min()
    assert np.percentile(field_error(made), 90) < 8


@every_class
def test_ridges_are_about_046_mm_apart(secondary):
    made = sample(secondary)
    grey = made.pixels[128:384, 128:384].astype(float)
    power = np.abs(np.fft.fft2(grey - grey.mean())) ** 2
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(256), np.fft.fftfreq(256)))
    band = (frequency > 1 / 16) & (frequency < 1 / 6)
    period = 25.4 / made.ppi / np.average(frequency[band], weights=power[band])
    assert period == pytest.approx(0.46, abs=0.04)


@every_class
def test_the_field_is_singular_at_the_marks_and_nowhere_else(secondary):
    made = sample(secondary)
    # The Poincaré index of each 8 px cell, in half turns, from the steps along its four sides.
    rows, columns = made.orientation[::8], made.orientation[:, ::8]
    right = wrapped(np.diff(rows, axis=1))[:, :504].reshape(64, 63, 8).sum(axis=2)
    down = wrapped(np.diff(columns, axis=0))[:504].reshape(63, 8, 64).sum(axis=1)
    index = np.rint((down[:, :-1] + right[1:] - down[:, 1:] - right[:-1]) / 180)
    index *= made.mask[4:504:8, 4:504:8]
    for mark in made.marks:
        twins = sum(other.point == mark.point for other in made.marks)
        row, column = int(mark.y // 8), int(mark.x // 8)
        near = index[row - 1 : row + 2, column - 1 : column + 2]
        assert near.sum() == (twins if mark.kind is Kind.CORE else -1)
    assert np.abs(index).sum() == len(made.marks)


@every_class
def test_ridges_run_along_the_directions_of_a_mark(secondary):
    made = sample(secondary)
    for mark in made.marks:
        for direction in mark.directions:
            x = round(mark.x + 10 * np.cos(np.radians(direction)))
            y = round(mark.y - 10 * np.sin(np.radians(direction)))
            assert abs(wrapped(made.orientation[y, x] - direction)) < 12


@every_class
@settings(max_examples=25, deadline=None, derandomize=True)
@given(seed=st.integers(min_value=0))
def test_the_visible_points_give_the_class_with_a_margin(secondary, seed):
    layout = random_layout(secondary, np.random.default_rng(seed))
    assert 0 < layout.outline.min() < layout.outline.max() < 511
    for mark in flow.singular_points(layout.flow):
        assert not -25 < depth_at(layout.outline, mark.x, mark.y) < 50
    cores, deltas = ([m for m in layout.visible if m.kind is kind] for kind in Kind)
    assert (len(cores), len(deltas)) == COUNTS.get(secondary, (1, 1))
    assert all(len(delta.directions) == 3 for delta in deltas)
    round_whorl = len(cores) == 2 and cores[0].point == cores[1].point
    assert all(len(core.directions) == (0 if round_whorl else 1) for core in cores)
    if len(cores) != 1:
        return
    core = cores[0]
    if secondary.primary is Primary.A:
        low, high = (20, 25) if secondary is Secondary.A_2 else (0, 8)
        assert low <= abs(deltas[0].x - core.x) < high
        assert deltas[0].y - core.y > 55
        return
    side = 1 if secondary.primary is Primary.LL else -1
    assert 10 < side * (270 - core.directions[0]) < 45
    if deltas:
        assert side * (deltas[0].x - core.x) > 60
        assert deltas[0].y - core.y > 60
    else:
        moments = cv2.moments(layout.outline)
        assert side * (core.x - moments["m10"] / moments["m00"]) > 25


def test_the_command_writes_samples_named_and_tagged_like_the_shipped_ones(tmp_path, capsys):
    samples.main([str(tmp_path / "new")])
    written = [Path(line) for line in capsys.readouterr().out.splitlines()]
    assert {path.name for path in written} == {path.name for path in SHIPPED.glob("*.png")}
    assert tmp_path / "new" / "synthetic-LL-1-left-loop.png" in written
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 2_000_000
    for path in written:
        with Image.open(path) as new, Image.open(SHIPPED / path.name) as shipped:
            assert new.mode == shipped.mode == "L"
            assert new.info == shipped.info
            assert new.info["dpi"] == pytest.approx((500, 500), abs=0.1)
            assert "Synthetic" in new.info["Description"]
            assert "seed" in new.info["Description"]


def test_a_folder_that_cannot_be_made_is_reported(tmp_path, capsys):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="1"):
        samples.main([str(tmp_path / "file")])
    assert "Could not write" in capsys.readouterr().err


def test_the_command_writes_the_guides_whorls(tmp_path, capsys):
    samples.main([str(tmp_path / "new"), "--whorls"])
    written = {Path(line).name for line in capsys.readouterr().out.splitlines()}
    assert written == {path.name for path in SHIPPED.with_name("guide").glob("synthetic-*.png")}
