"""The FBI's details of a pattern, in the few words that follow its name."""

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import Side, Subclass, Tracing


def ridges(count: int) -> str:
    return f"{count} ridge{'s' * (count != 1)}"


def detail_words(
    subclass: Subclass | None, side: Side | None, count: int | None, tracing: Tracing | None
) -> list[str]:
    """Those that are known, in lower case. An arch's subclass would only repeat its pattern."""
    kind = subclass.words if subclass and subclass.pattern is Pattern.WHORL else None
    parts = kind, side, None if count is None else ridges(count), tracing and tracing.words
    return [part.lower() for part in parts if part]
