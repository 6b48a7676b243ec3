"""Small cases for the tests."""

from fingerclass_gui import api
from tests.support.prints import save

CODES = ("A-1", "LL-1", "RL-1", "CT-1")


def make_case(folder, codes=CODES):
    """An open case with one generated print of each code, numbered from 1."""
    files = [
        save(folder / "prints" / f"{n} {code}.png", code, speck=n)
        for n, code in enumerate(codes, 1)
    ]
    case = api.Case.create(folder / "case.fpcase")
    assert not any(added.error for added in api.add_files(case, files))
    return case


def label_all(case, name, answers, level=api.Level.PATTERN, mode=api.Mode.BLIND):
    """Run a session in which print n gets `answers[n]`."""
    sitting = api.Sitting(case, api.start_session(case, name, level, mode))
    while sitting.current:
        sitting.announce()
        sitting.label(level.parse(answers[sitting.current]))
    return sitting


TRUE = {1: "plain_arch", 2: "left_loop", 3: "right_loop", 4: "whorl"}
