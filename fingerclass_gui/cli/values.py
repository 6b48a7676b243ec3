"""Kinds of value that several commands take."""

import argparse
from collections.abc import Callable
from typing import TypeVar

from fingerclass_gui.domain.classes import Notation
from fingerclass_gui.domain.scale import checked_ppi

T = TypeVar("T")


def add_notation(parser: argparse.ArgumentParser, option: str, labels: str) -> None:
    """Add an option that chooses the `Notation` of the labels that `labels` names."""
    words = f"what codes such as L and R mean in {labels} (default: settled from all of them)"
    parser.add_argument(option, type=str.lower, choices=[*map(str, Notation)], help=words)


def count(word: str) -> int:
    if not word.isdecimal() or int(word) < 1:
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number from 1 up")
    return int(word)


def checked(convert: Callable[[str], T]) -> Callable[[str], T]:
    """A type for argparse, which would otherwise drop a ValueError's message."""

    def converted(word: str) -> T:
        try:
            return convert(word)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return converted


@checked
def ppi(word: str) -> float:
    return checked_ppi(float(word))
