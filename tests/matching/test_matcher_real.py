"""The matcher and the search on real prints."""

import numpy as np
import pytest

from benchmarks.fingers import read_set
from benchmarks.matching import errors, rank_one
from fingerclass_gui.api import Strategy


@pytest.mark.parametrize(("name", "peer"), [("fvc2002-db1", 0.0322), ("fvc2004-db3", 0.051)])
def test_half_the_errors_of_the_better_peer(shared, name, peer):
    assert errors(read_set(shared / "data", name))["EER"] < peer / 2


def test_rolled_prints_find_their_mates_first(shared):
    prints = read_set(shared / "data", "sd4-train", fingers=50)
    assert np.divide(*rank_one(prints, prints, Strategy.LIKELY)) >= 0.95
