"""A check, and how it came out."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fingerclass_gui.formats.bundled import SAMPLES


class Found(NamedTuple):
    words: str
    passed: bool


@dataclass(frozen=True)
class Outcome:
    check: str
    expected: str
    found: str
    passed: bool


@dataclass(frozen=True)
class Check:
    """`find` gives words, which must be the expected ones, or else judges what it `Found`."""

    name: str
    expected: str
    find: Callable[[], str | Found]

    def run(self) -> Outcome:
        try:
            found = self.find()
        except Exception as error:  # on a damaged installation anything can go wrong
            found = failure(error)
        if isinstance(found, str):
            found = Found(found, found == self.expected)
        return Outcome(self.name, self.expected, found.words, bool(found.passed))


def failure(error: Exception) -> Found:
    return Found(f"{type(error).__name__}: {error}", passed=False)


def sample(code: str) -> Path:
    """The shipped print of a secondary class."""
    for path in SAMPLES.glob(f"synthetic-{code}-*.png"):
        return path
    raise FileNotFoundError(f"the sample of {code} is missing")
