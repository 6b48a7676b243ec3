"""What was corrected in Inspect shows wherever the print or its verdict does."""

import numpy as np
import pytest
from PIL import Image

from fingerclass_gui import api
from fingerclass_gui.domain.progress import no_progress
from fingerclass_gui.gallery.templates import stored_templates
from fingerclass_gui.viewmodels.search import CaseProbe, enrol_from_case
from tests.support.cases import every_label
from tests.support.prints import save, synthetic

EXAMINER = "Examiner A"


def labelled(user):
    return [label.answer.class_ for label in every_label(user.case)]


def make_a_tent(user):
    core = user.verdict.cores[0]
    user.drag(user.verdict.deltas[0].point, api.Point(core.x, core.y + 40))
    assert user.cards == ["A-3", "LL-1"]


@pytest.fixture
def turned_upright(launch, tmp_path):
    """Someone who has set right a loop that was scanned on its side."""
    sideways = np.rot90(synthetic("RL-1").pixels)[40:-40]
    Image.fromarray(sideways).save(tmp_path / "a.png", dpi=(500, 500))
    user = launch(tmp_path / "a.png")
    user.window.inspect_commands.editing.turn.setFocus()
    user.press("Ctrl+A")
    user.type("-90")
    user.press("Return")
    assert user.cards[0] == "RL-1"
    return user


def test_an_assisted_session_shows_and_accepts_the_turned_print(turned_upright):
    user = turned_upright
    user.press("Ctrl+L")
    user.begin(EXAMINER, mode=1)
    assert user.window.label.labelling.canvas.editor.frame.turn == -90
    assert "RL-1" in user.words
    user.press("Return")
    assert labelled(user) == ["right_loop"]


def test_a_blind_session_has_the_turn_and_no_points(turned_upright):
    user = turned_upright
    user.press("N", "Right", "Ctrl+L")
    user.begin(EXAMINER)
    canvas = user.window.label.labelling.canvas
    assert (canvas.editor.frame.turn, canvas.suggested, canvas.editor.marks) == (-90, (), ())
    assert "RL-1" not in user.words


def test_the_list_shows_the_turned_print(turned_upright):
    prints = turned_upright.workspace.prints
    picture = prints.view.thumbnail(prints.model.entry(0))
    assert picture.height() > picture.width()


def test_a_correction_in_the_middle_of_a_session_is_what_enter_accepts(launch, tmp_path):
    user = launch(save(tmp_path / "a.png", "LL-1"))
    user.press("Ctrl+L")
    user.begin(EXAMINER, mode=1)
    user.press("F2")
    make_a_tent(user)
    user.press("F3")
    assert user.window.label.labelling.canvas.suggested == user.case.prints.edit(1).marks
    assert "EDITED" in user.words
    assert "Needs review" in user.words
    user.press("Return")
    assert labelled(user) == ["tented_arch"]


def test_a_print_corrected_into_doubt_comes_first(launch, tmp_path):
    user = launch(*(save(tmp_path / f"{seed}.png", "LL-1", speck=seed) for seed in range(1, 7)))
    make_a_tent(user)
    user.press("Ctrl+L")
    user.begin(EXAMINER, mode=1)
    assert user.sitting.current == 1


def test_a_print_is_enrolled_with_its_corrected_class(launch, tmp_path):
    user = launch(save(tmp_path / "a.png", "LL-1"))
    make_a_tent(user)
    with api.Gallery.create(tmp_path / "lab.fpgallery") as gallery:
        prints = [CaseProbe.now(user.case, 1)]
        (added,) = enrol_from_case(gallery, prints, api.Finger("2041"), no_progress).added
        (template,) = stored_templates(gallery, [added.id])
    assert template.secondary == "A-3"
