"""Finding the same skin on two prints."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerclass_gui.domain.points import DisplayFrame, Point
from fingerclass_gui.viewmodels.search import Alignment

POINTS = st.builds(Point, st.floats(0, 500), st.floats(0, 500))


@given(st.lists(POINTS, min_size=1, max_size=5), POINTS, st.floats(-180, 180), st.floats(0.3, 3))
def test_a_turned_and_scaled_print_is_followed_exactly_both_ways(anchors, place, turn, scale):
    def moved(point):
        turned = DisplayFrame(500, 500, turn).displayed(point)
        return Point(turned.x * scale, turned.y * scale)

    alignment = Alignment([(anchor, moved(anchor)) for anchor in anchors], turn, scale)
    assert vars(alignment(place)) == pytest.approx(vars(moved(place)), abs=1e-6)
    assert vars(alignment.back(moved(place))) == pytest.approx(vars(place), abs=1e-6)


def test_where_skin_has_stretched_a_minutia_still_lands_on_its_partner():
    anchors = [(Point(x, 100), Point(1.2 * x, 100)) for x in range(0, 400, 50)]
    for here, there in anchors:
        found = Alignment(anchors, 0, 1)(here)
        assert math.hypot(found.x - there.x, found.y - there.y) < 0.5
