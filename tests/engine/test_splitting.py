"""Cutting regions out of an image, and finding the prints in it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fingerclass_gui import api
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.prints import Box, Print, Region, Stored, StoredArea
from fingerclass_gui.engine.splitting.cutting import corners, cut, to_image, to_print
from fingerclass_gui.engine.splitting.split import WAY_UP_UNSURE, split
from fingerclass_gui.prints import decode_images
from tests.support.grounds import GROUNDS, ground, on_ground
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


@pytest.mark.parametrize("kind", GROUNDS)
def test_a_print_on_a_ground_is_one_print_and_the_ground_alone_is_left_whole(kind):
    (print_,) = split(Print(on_ground(kind, 1200)))
    assert max(print_.width, print_.height) < 800
    assert (print_.region.box.x, print_.region.box.y) == pytest.approx((406, 406), abs=80)
    image = Print(ground(kind, 1200))
    assert split(image) == [image]


def test_a_childs_prints_are_found():
    sheet = page(2000, 700, [(code, 640 * n + 90, 90) for n, code in enumerate(HAND[:3])])
    small = cv2.resize(sheet, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    assert len(split(Print(small))) == 3


def turned(pixels, degrees):
    """The image turned anticlockwise, on a sheet that holds it all."""
    image = Image.fromarray(pixels).rotate(degrees, Image.BICUBIC, expand=True, fillcolor=PAPER)
    return np.array(image)


def is_turned_back(print_, degrees, within):
    return abs((print_.region.box.turn + degrees + 180) % 360 - 180) <= within


@pytest.mark.parametrize("degrees", [90, 180, 270, 8, 200])
def test_a_card_is_set_upright_before_its_fingers_are_named(degrees):
    codes = HAND * 2 + ("A-1", "RL-1")
    places = [(code, 100 + 700 * (n % 5), 50 + 650 * (n // 5)) for n, code in enumerate(codes)]
    prints = split(Print(turned(page(3500, 1250, places), degrees)))
    assert [one.position for one in prints] == [*range(1, 11)]
    assert all(is_turned_back(one, degrees, 2 if degrees % 90 else 0) for one in prints)
    assert patterns(prints) == of(codes)


def test_prints_that_touch_are_parted_on_a_card_that_lies_on_its_side():
    y, x = np.mgrid[-256:256, -256:256]
    sheet, round_ = np.full((1300, 2700), PAPER, np.uint8), np.hypot(x / 1.2, y) < 235
    for number in range(10):
        top, left = 50 + 650 * (number // 5), 50 + 510 * (number % 5)
        ridges = cv2.resize(synthetic("LL-1").pixels[60:-60, 75:-75], (512, 512))
        sheet[top : top + 512, left : left + 512][round_] = ridges[round_]
    for degrees in (0, 90):
        assert [one.position for one in split(Print(turned(sheet, degrees)))] == [*range(1, 11)]


@pytest.mark.parametrize("degrees", [90, 180, 270, 155])
@pytest.mark.parametrize(("position", "fingers"), [(14, [10, 9, 8, 7]), (None, [None] * 4)])
def test_a_slap_is_set_upright_before_its_fingers_are_named(degrees, position, fingers):
    pixels = turned(slap(lean=degrees % 90), degrees // 90 * 90)
    prints = split(Print(pixels, position=position))
    assert [one.position for one in prints] == fingers
    assert all(is_turned_back(one, degrees, 6) for one in prints)
    assert patterns(prints) == of(HAND)


@pytest.mark.parametrize("degrees", [0, 90, 180])
@pytest.mark.parametrize("stated", [None, 0, 180])
def test_two_thumbs_are_not_swapped_whatever_orientation_their_file_states(degrees, stated):
    pixels = turned(page(1200, 600, [("LL-1", 40, 40), ("RL-1", 640, 40)]), degrees)
    stored = Stored(areas=(StoredArea(Box(300, 300, 600, 600), stated),))
    prints = split(Print(pixels, position=15, stored=stored))
    assert [one.position for one in prints] == [6, 1]
    assert patterns(prints) == of(["LL-1", "RL-1"])


def test_thumbs_that_disagree_on_the_way_up_get_a_note_and_no_positions():
    pixels = page(1200, 600, [("LL-1", 40, 44)])
    prints = split(Print(np.minimum(pixels, pixels[::-1, ::-1]), position=15))
    assert [(one.position, one.stored.notes) for one in prints] == [(None, (WAY_UP_UNSURE,))] * 2


@pytest.mark.parametrize("name", ["01", "02", "03"])
def test_real_cards_that_are_turned(shared, name):
    prints = api.read_prints(shared / "failing" / "cards" / f"{name}.jpg")
    assert [one.position for one in prints] == [*range(1, 11)]
    assert [pattern[0] for pattern in patterns(prints)] == list("wlrwrlllrl")


@pytest.mark.parametrize("name", ["type-4-14-slaps.an2", "valid1.8.an2"])
@pytest.mark.parametrize("degrees", [90, 180, 270, 315])
def test_real_slaps_that_are_turned_keep_their_fingers(shared, name, degrees):
    for image in decode_images((shared / "formats" / "an2" / name).read_bytes(), name).images:
        prints = split(replace(image, pixels=turned(image.pixels, degrees)))
        if len(prints) == 2 and WAY_UP_UNSURE in prints[0].stored.notes:
            assert [one.position for one in prints] == [None, None]
        else:
            assert [one.position for one in prints] == [one.position for one in split(image)]
            assert all(is_turned_back(one, degrees, 45) for one in prints)


@pytest.mark.parametrize("degrees", [0, 185])
def test_a_real_card_with_strips_of_joint_under_its_rolled_prints(shared, degrees):
    content = (shared / "formats" / "an2" / "type-4-tpcard.an2").read_bytes()
    images = [image.pixels for image in decode_images(content, "card.an2").images]
    sheet = np.full((2504, 4020), PAPER, np.uint8)
    for number, pixels in enumerate(images[:10]):
        sheet[number // 5 * 752 :, number % 5 * 804 :][: len(pixels), : pixels.shape[1]] = pixels
    sheet[1504:, :3984] = np.hstack(images[10:])
    assert [one.position for one in split(Print(turned(sheet, degrees)))][:10] == [*range(1, 11)]
