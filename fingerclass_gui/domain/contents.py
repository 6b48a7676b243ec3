"""What a file holds: the images that could be read, and why the others could not."""

from dataclasses import dataclass, field

from fingerclass_gui.domain.prints import Print


@dataclass(frozen=True)
class Refused:
    """An image that was not read. `record` is its place among the file's images, from 0."""

    record: int
    reason: str


@dataclass(frozen=True)
class Contents:
    """A file's whole images, or the prints cut from them, in the file's order."""

    images: list[Print]
    refused: list[Refused] = field(default_factory=list)
