"""The search and the order of a long list's names."""

import random

import pytest

from fingerclass_gui import api
from fingerclass_gui.domain.cases import Cut
from fingerclass_gui.domain.names import natural_key
from fingerclass_gui.viewmodels.print_list import ListFilter, ListSnapshot, RowRegistry


@pytest.mark.parametrize("count", [0, 1, 7, 300])
def test_they_agree_with_doing_it_a_name_at_a_time(tmp_path, count):
    rng = random.Random(count)

    def text(least, most):
        return "".join(rng.choices("jQ12é指\udce9", k=rng.randint(least, most)))

    with api.Case.create(tmp_path / "a.fpcase") as case:
        with case.transaction():
            for number in range(count):
                case.prints.add(text(1, 12), number.to_bytes(2), [(Cut(), None)])
        registry = RowRegistry(case)
        registry.expect(text(1, 12) for _ in range(count // 2))
        snapshot = ListSnapshot(registry)
        names = [row.name for row in snapshot.rows]
        for word in (text(1, 4).casefold() for _ in range(50)):
            assert snapshot.having(word).tolist() == [word in name.casefold() for name in names]
        keys = [natural_key(names[at]) for at in ListFilter(order="By name").of(snapshot)]
        assert keys == sorted(keys)
