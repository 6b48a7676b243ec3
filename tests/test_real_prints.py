"""The published figures hold on real prints. These skip where the prints are not at hand."""

import numpy as np
from PIL import Image

from benchmarks.accuracy import score_points, score_primary
from fingerclass_gui import api


def test_the_published_rules_on_the_test_fingers(shared):
    scores = score_primary(shared / "data" / "sd4-test")
    assert np.mean([score.with_reference for score in scores]) >= 0.85


def test_the_marked_points_are_found(shared):
    score = score_points(shared / "data" / "points")
    assert score.within_20 >= 0.97 * score.marked
    assert score.within_10 >= 0.80 * score.marked
    assert score.detected - score.within_20 <= 0.06 * score.detected


def test_wsq_matches_the_reference_decode(shared):
    folder = shared / "formats" / "wsq"
    (print_,) = api.read_prints(folder / "cmp00010_75.wsq")
    with Image.open(folder / "cmp00010_75.decoded.webp") as reference:
        assert np.array_equal(print_.pixels, reference.convert("L"))


def test_blobs_text_and_slaps_get_no_class(shared):
    names = ("img", "image_not_provided", "sample_01_75", "a001_75")
    results = api.classify_files(shared / "formats" / "wsq" / f"{name}.wsq" for name in names)
    assert [result.status for result in results] == ["unclassifiable"] * 4
