"""Cutting regions out of an image, and finding the prints in it."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerclass_gui import api
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.prints import Box, Print, Region, Stored
from fingerclass_gui.engine.splitting.cutting import corners, cut, to_image, to_print
from fingerclass_gui.engine.splitting.split import split
from tests.support.prints import synthetic

NOISE = np.random.default_rng(0).integers(0, 256, (60, 80), np.uint8)
PAPER = 245
HAND = ("LL-1", "CT-1", "RL-1", "CT-1")


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_quarter_turns_and_mirrors_are_exact(quarters, mirrored):
    turned = np.rot90(NOISE[10:41, 20:60], quarters)
    region = Region(0, Box(39.5, 25, *turned.shape[::-1], 90 * quarters), mirrored, inverted=True)
    print_ = cut(Print(NOISE), region)
    assert np.array_equal(255 - print_.pixels, turned[:, ::-1] if mirrored else turned)
    assert print_.region == region


@given(st.floats(-180, 180), st.booleans(), st.floats(30, 50))
def test_points_follow_the_pixels_and_map_back(turn, mirrored, x):
    pixels = np.zeros((60, 80), np.uint8)
    pixels[26:29, 43:46] = 255
    region = Region(0, Box(x, 30, 51, 44, turn), mirrored)
    moments = cv2.moments(cut(Print(pixels), region).pixels)
    point = to_print(Point(44, 27), (80, 60), region)
    assert point.x == pytest.approx(moments["m10"] / moments["m00"], abs=0.2)
    assert point.y == pytest.approx(moments["m01"] / moments["m00"], abs=0.2)
    back = to_image(point, (80, 60), region)
    assert (back.x, back.y) == pytest.approx((44, 27))


def test_stored_marks_are_carried_and_those_outside_dropped():
    marks = Mark(Kind.CORE, 45, 30, (270.0,)), Mark(Kind.DELTA, 2, 2)
    region = Region(0, Box(40, 30, 21, 21, 90), mirrored=True)
    carried = cut(Print(NOISE, stored=Stored(marks)), region).stored.marks
    assert carried == (Mark(Kind.CORE, 10, 5, (180.0,)),)


def test_corners_start_at_the_upright_prints_top_left():
    assert corners(Box(4.5, 2.5, 10, 6))[::2] == (Point(-0.5, -0.5), Point(9.5, 5.5))
    assert corners(Box(4.5, 2.5, 6, 10, 90))[0] == Point(9.5, -0.5)


def page(width, height, places):
    sheet = np.full((height, width), PAPER, np.uint8)
    for code, x, y in places:
        print_ = synthetic(code)
        sheet[y : y + 512, x : x + 512][print_.mask] = print_.pixels[print_.mask]
    return sheet


def slap(codes=HAND, lean=0):
    """Oval fingertips, each with a joint of straight ridges under it."""
    sheet = np.full((1500, 1700), PAPER, np.uint8)
    y, x = np.mgrid[-256:256, -256:256]
    oval = np.hypot(x / 135, y / 205) < 1
    joint = 128 + 90 * np.cos(np.arange(260) * 2 * np.pi / 10)[:, None]
    for code, left, top in zip(codes, (100, 430, 760, 1090), (450, 300, 280, 400), strict=True):
        if code:
            sheet[top : top + 512, left : left + 512][oval] = synthetic(code).pixels[oval]
            sheet[top + 490 : top + 750, left + 146 : left + 366] = joint
    turn = cv2.getRotationMatrix2D((850, 750), lean, 1)
    return cv2.warpAffine(sheet, turn, (1700, 1500), flags=cv2.INTER_CUBIC, borderValue=PAPER)


def patterns(prints):
    return [api.classify(print_).pattern for print_ in prints]


def of(codes):
    return [api.Secondary(code).pattern for code in codes]


@pytest.mark.parametrize("pixels", [synthetic("CT-1").pixels, np.full((2000, 2000), 255, np.uint8)])
def test_one_print_or_none_is_left_as_it_is(pixels):
    image = Print(pixels)
    assert split(image) == [image]


@pytest.mark.parametrize("lean", [0, 30, -25])
@pytest.mark.parametrize(
    ("position", "fingers"), [(13, [2, 3, 4, 5]), (14, [10, 9, 8, 7]), (None, [None] * 4)]
)
def test_a_slap_gives_upright_fingertips_with_their_positions(lean, position, fingers):
    prints = split(Print(slap(lean=lean), position=position))
    assert [print_.position for print_ in prints] == fingers
    assert all(abs(print_.region.box.turn + lean) < 6 for print_ in prints)
    assert all(print_.height < 520 for print_ in prints)
    assert patterns(prints) == of(HAND)


@pytest.mark.parametrize(("amputated", "fingers"), [((9,), [10, 8, 7]), ((), [None] * 3)])
def test_three_fingers_have_positions_only_if_the_file_says_which_is_gone(amputated, fingers):
    pixels = slap(("LL-1", None, "RL-1", "CT-1"))
    prints = split(Print(pixels, position=14, stored=Stored(amputated=amputated)))
    assert [print_.position for print_ in prints] == fingers


@pytest.mark.parametrize(
    ("ring", "stored", "fingers"),
    [(None, Stored(missing=(9,)), [10, 8, 7]), ("A-1", Stored(amputated=(9,)), [10, 9, 8, 7])],
)
def test_a_slap_lacks_an_unprinted_finger_and_may_hold_a_partial_one(ring, stored, fingers):
    prints = split(Print(slap(("LL-1", ring, "RL-1", "CT-1")), position=14, stored=stored))
    assert [print_.position for print_ in prints] == fingers


def test_a_print_is_found_on_a_large_page_and_can_be_cut_again():
    image = Print(page(2000, 2400, [("RL-1", 1300, 300)]), position=3, region=Region(record=2))
    (print_,) = split(image)
    assert (print_.position, print_.region.record) == (3, 2)
    assert max(print_.width, print_.height) < 750
    assert np.array_equal(cut(image, print_.region).pixels, print_.pixels)
    assert patterns([print_]) == of(["RL-1"])


def test_a_plate_is_read_row_by_row():
    codes = ("A-1", "LL-1", "RL-1", "CT-1", "A-1", "RL-1")
    places = [
        (code, 540 * (n % 2), 560 * (n // 2) + 40 * (1 - n % 2)) for n, code in enumerate(codes)
    ]
    prints = split(Print(page(1100, 1700, places)))
    assert patterns(prints) == of(codes)
    assert {print_.position for print_ in prints} == {None}


@pytest.mark.parametrize(("count", "fingers"), [(10, list(range(1, 11))), (9, [None] * 9)])
def test_a_card_has_positions_only_if_all_ten_boxes_are_found(count, fingers):
    places = [("LL-1", 100 + 780 * (n % 5), 100 + 750 * (n // 5)) for n in range(count)]
    assert [print_.position for print_ in split(Print(page(4000, 1500, places)))] == fingers


@pytest.mark.parametrize(
    ("name", "fingers"),
    [
        ("an2/type-4-tpcard.an2", [*range(1, 11), 10, 9, 8, 7, 6, 1, 2, 3, 4, 5]),
        ("an2/type-4-14-slaps.an2", [10, 9, 8, 7, 2, 3, 4, 5, 6, 1]),
        ("an2/type-14-amp-nqm-utf8.an2", [6, 1, 2, 3, 4, 5, 10, 8, 7]),
        ("an2/valid1.8.an2", [2, 3, 4, 5, 10, 9, 8, 7, 6, 1]),
        ("wsq/a001_75.wsq", [None] * 4),
        ("wsq/sample_01_75.wsq", [None] * 2),
        ("fbi-book/fig001-002.jpg", [None] * 2),
        ("fbi-book/fig003-008.jpg", [None] * 6),
        ("fbi-book/fig257-262.jpg", [None] * 6),
        ("fbi-book/fig071a.jpg", [*range(1, 11)]),
    ],
)
def test_real_slaps_plates_and_cards(shared, name, fingers):
    assert [print_.position for print_ in api.read_prints(shared / "formats" / name)] == fingers


def test_a_print_that_a_smudge_cuts_in_two_is_one_print_on_its_page():
    page = np.full((2000, 1600), PAPER, np.uint8)
    page[700:1212, 500:1012] = synthetic("LL-1").pixels
    page[700:1212, 740:765] = PAPER
    assert len(split(Print(page))) == 1


def test_an_upside_down_card_gets_no_positions():
    page = np.full((1700, 4000), PAPER, np.uint8)
    for number in range(10):
        top, left = 100 + 800 * (number // 5), 150 + 780 * (number % 5)
        page[top : top + 512, left : left + 512] = synthetic("LL-1").pixels
    assert [one.position for one in split(Print(page))] == [*range(1, 11)]
    assert [one.position for one in split(Print(page[::-1, ::-1].copy()))] == [None] * 10
