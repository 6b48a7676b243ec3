"""An examiner's turn as it is stored: none given, 0, or any other."""

import pytest

from fingerclass_gui.domain.cases import UNEDITED, Edit
from fingerclass_gui.store.entries import from_edit, to_edit


@pytest.mark.parametrize("turn", [None, 0.0, -12.5, 180.0])
def test_a_turn_comes_back_as_it_was_given(turn):
    assert to_edit(from_edit(Edit(turn=turn))).turn == turn


def test_a_turn_of_0_in_a_released_case_means_that_none_was_given():
    assert to_edit({"marks": None, "turn": 0.0, "crossings": None}) == UNEDITED
