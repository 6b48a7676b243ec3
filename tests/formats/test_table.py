"""Public test files give their right results through `fingerclass classify`."""

import json
import math

import numpy as np
import pytest

from benchmarks.features.inputs import scanned_card
from fingerclass_gui.__main__ import main
from fingerclass_gui.formats.images.read import read_images


@pytest.fixture
def classify(shared, capsys):
    def run(name, status=0):
        assert main(["classify", str(shared / "formats" / name), "--format", "jsonl"]) == status
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def column(records, key):
    return [record[key] for record in records]


def near(marks, place, pixels):
    return len(marks) == 1 and math.dist((marks[0]["x"], marks[0]["y"]), place) <= pixels


@pytest.mark.parametrize("name", ["type-9-14-std", "type-9-14-m1", "type-9-4-iafis"])
def test_a_rolled_left_loop_with_its_stored_points(classify, name):
    (loop,) = classify(f"an2/{name}.an2")
    facts = [loop[key] for key in ("width", "height", "ppi", "position", "pattern")]
    assert facts == [800, 768, 500, 8, "left_loop"]
    for key, (x, y) in (("cores", (328, 320)), ("deltas", (432, 446))):
        assert near(loop[key], (x, y), 25)
        (stored,) = loop["stored"][key]
        assert (stored["x"], stored["y"]) == pytest.approx((x, y), abs=1)
    assert loop["stored"]["patterns"] == ([] if "m1" in name else ["left_loop"])


def test_a_card_gives_twenty_prints_whose_slaps_agree_with_their_rolls(classify):
    prints = classify("an2/type-4-tpcard.an2")
    assert column(prints, "index") == list(range(20))
    assert column(prints[:10], "position") == list(range(1, 11))
    fingers = [{11: 1, 12: 6}.get(code, code) for code in column(prints[10:], "position")]
    assert sorted(fingers) == list(range(1, 11))
    for finger, plain in zip(fingers, prints[10:], strict=True):
        assert plain["needs_review"] or plain["pattern"] == prints[finger - 1]["pattern"], finger


@pytest.mark.parametrize(
    ("name", "count"),
    [("an2/type-4-14-slaps.an2", 10), ("an2/pass-type-4.an2", 4), ("wsq/a001_75.wsq", 4)],
)
def test_a_slap_gives_one_print_for_each_finger(classify, name, count):
    prints = classify(name)
    assert len(prints) == count
    assert all(column(prints, "box"))


def test_an_amputation_is_kept(classify):
    prints = classify("an2/type-14-amp-nqm-utf8.an2")
    assert set(column(prints, "record")) == {0, 1, 2}
    assert all(record["stored"]["amputated"] == [9] for record in prints)


def test_headers_with_the_wrong_size_give_way_to_the_payload(classify):
    prints = classify("an2/valid1.8.an2")
    assert column(prints, "record") == [0] * 4 + [1] * 4 + [2] * 2
    assert all("1600 ×" in record["notes"][0] for record in prints)


@pytest.mark.parametrize("name", ["type-13-tip-eji-wsq", "pass-type-13-mandatory-only"])
def test_a_tip_is_not_an_arch(classify, name):
    prints = classify(f"an2/{name}.an2")
    assert (prints[0]["status"], prints[0]["record"]) == ("unclassifiable", 0)
    assert "A-1" not in column(prints, "secondary")
    assert (prints[0]["ppi_source"] == "file") == ("wsq" in name)


@pytest.mark.parametrize("name", ["type-9-13-std", "type-7-latent"])
def test_a_latent_with_pen_marks_is_right_or_flagged(classify, name):
    (latent,) = classify(f"an2/{name}.an2")
    assert latent["pattern"] == "left_loop" or latent["needs_review"]
    if "std" in name:
        assert near(latent["stored"]["cores"], (403, 260), 1)
        assert near(latent["stored"]["deltas"], (501, 402), 1)


@pytest.mark.parametrize(
    ("name", "ppi"), [("latent_with_minutiae.lffs", 1000), ("type9-13.an2k", 500)]
)
def test_latents_open_at_their_scale(classify, name, ppi):
    (latent,) = classify(f"an2/{name}")
    assert (latent["ppi"], latent["ppi_source"]) == (ppi, "file")


@pytest.mark.parametrize(("name", "ppi"), [("type-3", 250), ("type-6", 500)])
def test_obsolete_records_are_read(classify, name, ppi):
    (finger,) = classify(f"an2/{name}.an2")
    assert (finger["ppi"], finger["position"]) == (ppi, 2)


def test_lossless_jpeg_fingers_are_read_past_a_face_and_an_iris(classify):
    prints = classify("an2/type-10-14-17-piv-index-iris.an2")
    assert (column(prints, "position"), column(prints, "record")) == ([2, 7], [0, 1])


@pytest.mark.parametrize("name", ["type9-efs.an2k", "type-8-sig-fax.an2", "empty_image.eft"])
def test_a_transaction_with_no_finger_says_so(classify, name):
    (record,) = classify(f"an2/{name}", status=1)
    assert "holds no finger image" in record["reason"]


@pytest.mark.parametrize("name", ["cmp00010_75", "cmp00010_not_7_9"])
def test_wsq_gives_the_reference_pixels(classify, shared, name):
    files = f"wsq/{name}.wsq", f"wsq/{name}.decoded.webp"
    (ours,), (reference,) = (read_images(shared / "formats" / file) for file in files)
    assert np.array_equal(ours.pixels, reference.pixels)
    (record,) = classify(files[0])
    assert (record["width"], record["height"]) == (375, 526)
    assert record["ppi_source"] != "file"


def test_two_small_prints_on_a_platen_are_two(classify):
    assert len(classify("wsq/sample_01_75.wsq")) == 2


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("wsq/img.wsq", 1),
        ("wsq/image_not_provided.wsq", 1),
        ("iso19794-4/annexc.fir", 1),
        ("iso19794-4/twofingers.fir", 2),
    ],
)
def test_blobs_text_and_doodles_are_unclassifiable(classify, name, count):
    assert column(classify(name), "status") == ["unclassifiable"] * count


@pytest.mark.parametrize("name", ["img.jp2", "card0003_05.bmp"])
def test_inked_prints_are_analysed_at_1000_ppi(classify, name):
    (record,) = classify(f"images/{name}")
    assert (record["ppi"], record["ppi_source"], record["status"]) == (1000, "file", "classified")


def test_a_synthetic_flat_print_is_classified(classify):
    assert column(classify("images/SFinGe_Test01.pgm"), "status") == ["classified"]


PLATES = {
    **dict.fromkeys(("072-077", "078-083", "084-089"), "loop"),
    "111-116": "plain_arch",
    "126-131": "tented_arch",
    **dict.fromkeys(("199-204", "213-218", "257-262", "272-277", "282-287"), "whorl"),
}


def test_the_plates_give_six_prints_each_of_which_the_sure_ones_are_nearly_all_right(classify):
    right, sure = [], []
    for plate, answer in PLATES.items():
        prints = classify(f"fbi-book/fig{plate}.jpg")
        assert len(prints) == 6
        right += [answer in (one["pattern"], one["basic"]) for one in prints]
        sure += [
            hit for hit, one in zip(right[-6:], prints, strict=True) if not one["needs_review"]
        ]
    assert sum(right) >= 54  # the rest are small loops, sharp arches and small pockets
    assert len(sure) >= 30
    assert sure.count(False) <= 1  # a central pocket too small for the ridge flow to show


def test_a_scarred_pattern_is_flagged(classify):
    assert column(classify("fbi-book/fig355.jpg"), "needs_review") == [True]


@pytest.mark.parametrize(("plate", "count"), [("001-002", 2), ("003-008", 6), ("009-010", 2)])
def test_captioned_examples_are_split(classify, plate, count):
    assert len(classify(f"fbi-book/fig{plate}.jpg")) == count


def test_a_card_of_loops_gives_loops(classify):
    prints = classify("fbi-book/fig071a.jpg")
    assert len(prints) >= 10
    assert {one["basic"] for one in prints} == {"loop"}


def test_a_scanned_card_whose_rolls_touch_gives_each_finger_whole(classify, shared, tmp_path):
    prints = classify(scanned_card(shared / "formats/an2/type-4-tpcard.an2", tmp_path / "card.png"))
    assert column(prints, "position") == [*range(1, 11), 10, 9, 8, 7, 6, 1, 2, 3, 4, 5]
    assert column(prints[:10], "pattern") == ["whorl"] * 9 + ["left_loop"]
