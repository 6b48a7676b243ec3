"""What a blind picture masks and shows, and what a blind package holds."""

import getpass
import io
import logging

import numpy as np
import pytest
from PIL import Image

from benchmarks.pages import page, shown, written_on
from fingerclass_gui import api
from fingerclass_gui.__main__ import main
from fingerclass_gui.engine.blind_picture import blind_picture
from fingerclass_gui.formats.images.read import read_images
from tests.support.cases import make_case, packages_of
from tests.support.prints import synthetic

PAGE = 5  # its number in the case


@pytest.fixture
def case(tmp_path):
    with make_case(tmp_path) as case:
        Image.fromarray(page()).save(tmp_path / "back of card.png", dpi=(500, 500))
        list(api.add_files(case, tmp_path / "back of card.png"))
        yield case


def pictures_in(path):
    """A package's PNG files, without the number that follows each."""
    with api.Case(path, writable=False) as package:
        return sorted(package.blob(one.sha256)[:-4] for one in package.prints.values())


def visible(print_):
    return shown(blind_picture(print_).pixels, print_.pixels)


@pytest.mark.parametrize("size", [10, 18, 30, 70])
@pytest.mark.parametrize(
    "style", [{}, {"angle": 90}, {"angle": 25, "leading": 1}, {"ruled": True}, {"dark": True}]
)
def test_a_page_of_text_is_no_print(size, style):
    assert blind_picture(api.Print(page(size, side=500, **style))).why_no_print


def bar_code(module):
    widths = module * np.random.default_rng(0).integers(1, 4, 240 // module)
    row = np.repeat(np.resize(np.uint8([20, 240]), len(widths)), widths)
    return np.pad(np.tile(row, (180, 1)), 40, constant_values=240)


@pytest.mark.parametrize(("module", "angle"), [(3, 0), (4, 90), (5, 7)])
def test_a_bar_code_does_not_make_a_page_a_print(module, angle):
    back = Image.fromarray(page(30, side=700))
    back.paste(Image.fromarray(bar_code(module)), (60, 200))
    pixels = np.asarray(back.rotate(angle, Image.Resampling.BILINEAR, fillcolor=240))
    assert blind_picture(api.Print(pixels)).why_no_print


def test_a_bar_code_beside_a_print_is_masked():
    made, code = synthetic("LL-1"), bar_code(4)
    pixels = np.pad(made.pixels, ((260, 0), (0, 100)), "edge")
    pixels[:260, : code.shape[1]] = code
    seen = visible(api.Print(pixels))
    assert not seen[40:220, 40:450].any()
    assert seen[260:, :-100][made.mask].mean() > 0.97


@pytest.mark.parametrize("grain", [0, 12])
def test_a_class_letter_beside_the_print_is_masked_and_the_pattern_is_not(grain):
    card, ink = written_on(np.pad(synthetic("LL-1").pixels, 100, "edge"), "W", (110, 120), 90)
    noise = np.random.default_rng(0).normal(0, grain, card.shape)
    seen = visible(api.Print(np.clip(card + noise, 0, 255).astype(np.uint8)))
    assert not seen[ink].any()
    assert seen[250:500, 250:470].all()


@pytest.mark.parametrize(("y", "angle"), [(60, 0), (110, 8), (400, 180)])
def test_words_that_touch_or_cross_the_ridges_are_masked_and_that_is_told(y, angle):
    made = synthetic("CT-1")
    pixels, ink = written_on(made.pixels, "LEFT RING", (256, y), 40, angle)
    blind = blind_picture(api.Print(pixels))
    seen = shown(blind.pixels, pixels)
    assert seen[ink].mean() < 0.02
    assert (blind.hides_ridges, blind.why_no_print) == (True, "")


@pytest.mark.parametrize("code", list(api.Secondary))
def test_a_clean_print_shows_whole_with_no_warning(code):
    made = synthetic(code)
    blind = blind_picture(api.Print(made.pixels))
    assert shown(blind.pixels, made.pixels)[made.mask].mean() > 0.99
    assert not blind.hides_ridges


def test_a_very_pale_print_shows_whole():
    made = synthetic("LL-1")
    assert visible(api.Print(200 + made.pixels // 64))[made.mask].mean() > 0.97


def test_the_mask_is_not_blank_paper():
    pixels = np.pad(synthetic("LL-1").pixels, 100, constant_values=235)
    assert np.ptp(blind_picture(api.Print(pixels)).pixels[:60, :60]) > 30


def test_a_print_that_the_machine_refuses_is_sent(tmp_path):
    sliver = np.full((512, 512), 240, np.uint8)
    sliver[150:350, 215:265] = synthetic("LL-1").pixels[150:350, 150:200]
    assert api.classify(api.Print(sliver)).pattern is None
    Image.fromarray(sliver).save(tmp_path / "poor.png", dpi=(500, 500))
    with api.Case.create(tmp_path / "c.fpcase") as case:
        list(api.add_files(case, tmp_path / "poor.png"))
        assert api.export_package(case, tmp_path / "p.fpcase") == 1
    (sent,) = pictures_in(tmp_path / "p.fpcase")
    assert shown(np.asarray(Image.open(io.BytesIO(sent))), sliver)[155:345, 220:260].all()


def test_a_page_is_held_back_and_logged_and_nothing_private_leaves(case, tmp_path, caplog):
    path = tmp_path / "out.fpcase"
    with caplog.at_level(logging.WARNING):
        assert api.export_package(case, path) == 4
    assert "back of card.png: It looks like text" in caplog.text
    (order,) = packages_of(case)
    assert sorted(order) == [1, 2, 3, 4]
    with api.Case(path, writable=False) as package:
        words = repr(list(package.history()))
    hashes = [case.head.hash, *(one.sha256 for one in case.prints.values())]
    for secret in (tmp_path.name, "back of card", "LL-1", "login", *hashes):
        assert secret.encode() not in path.read_bytes()
    assert getpass.getuser() not in words


def test_a_draft_sends_the_very_pictures_that_were_chosen(case, tmp_path):
    with api.PackageDraft(case) as draft:
        assert draft.recognised == {1, 2, 3, 4}
        assert draft.export(tmp_path / "out.fpcase", [2, PAGE]) == 2
        assert pictures_in(tmp_path / "out.fpcase") == sorted(map(draft.picture, [2, PAGE]))
        released = np.asarray(Image.open(io.BytesIO(draft.picture(PAGE))))
        assert shown(released, page())[page() < 100].mean() < 0.01
        with pytest.raises(api.CaseError, match="no picture of print 9"):
            draft.export(tmp_path / "other.fpcase", [9])


def test_the_command_line_previews_and_sends_what_was_left_in_the_folder(case, tmp_path, capsys):
    case.close()
    job, folder, out = ["case", "package", str(case.path)], tmp_path / "look", tmp_path / "p.fpcase"
    before = case.path.read_bytes()
    assert main([*job, "--preview", str(folder)]) == 0
    assert "back of card.png: It looks like text" in capsys.readouterr().err
    assert case.path.read_bytes() == before
    assert [file.name for file in (folder / "held back").iterdir()] == ["Print 5.png"]

    (folder / "send/Print 1.png").rename(folder / "held back/Print 1.png")
    assert main([*job, str(out), "--as-previewed", str(folder)]) == 0
    assert "Prints in p.fpcase: 3. Held back: 2." in capsys.readouterr().out
    assert pictures_in(out) == sorted(file.read_bytes() for file in (folder / "send").iterdir())

    (folder / "held back/Print 1.png").replace(folder / "send/Print 2.png")
    assert main([*job, str(tmp_path / "q.fpcase"), "--as-previewed", str(folder)]) != 0
    assert "make a new preview" in capsys.readouterr().err
    assert not (tmp_path / "q.fpcase").exists()


def test_the_typed_back_of_a_real_card_stays_behind(shared, tmp_path):
    with api.Case.create(tmp_path / "c.fpcase") as case:
        list(api.add_files(case, shared / "failing/leak/card-with-typed-back.tif"))
        with api.PackageDraft(case) as draft:
            assert [bool(item.held_back) for item in draft.items.values()] == [False, True]


def test_the_captions_of_a_real_card_are_masked(shared):
    for print_ in read_images(shared / "formats/an2/type-4-tpcard.an2")[:10]:
        caption = print_.pixels[35:75, 250:620] < 60
        assert visible(print_)[35:75, 250:620][caption].mean() < 0.02


def test_black_type_under_a_dark_print_is_masked():
    pixels, ink = written_on(synthetic("LL-1").pixels // 3, "RIGHT LITTLE", (256, 400), 34, 180)
    pixels[:40] = 250
    assert visible(api.Print(pixels))[ink].mean() < 0.02


@pytest.mark.parametrize(
    ("name", "left", "top", "right", "bottom"),
    [
        ("latent_with_minutiae.lffs", 200, 280, 520, 800),
        ("type-9-13-std.an2", 340, 220, 520, 420),
        ("type9-13.an2k", 40, 60, 150, 300),
    ],
)
def test_the_pattern_area_of_a_real_latent_shows(shared, name, left, top, right, bottom):
    print_ = read_images(shared / "formats/an2" / name)[0]
    assert not blind_picture(print_).why_no_print
    assert visible(print_)[top:bottom, left:right].all()
