"""The search and the order of a long list's names."""

import random

import pytest

from fingerclass_gui.formats.folders import natural_key
from fingerclass_gui.store.columns import join_texts
from fingerclass_gui.viewmodels.print_list import NameOrder, NameSearch


@pytest.mark.parametrize("count", [0, 1, 7, 700])
def test_they_agree_with_doing_it_a_name_at_a_time(count):
    rng, order = random.Random(count), NameOrder()

    def text(least, most):
        return "".join(rng.choices("ab12é指\udce9", k=rng.randint(least, most)))

    for _ in range(3):
        names = [text(0, 12) for _ in range(count)]
        search = NameSearch(join_texts(names))
        for word in (text(1, 4) for _ in range(50)):
            assert search.having(word).tolist() == [word in name for name in names]
        ranked = [names[at] for at in order.ranks(names).argsort()]
        assert ranked == sorted(names, key=natural_key)
