"""Sizes past which a file is refused before it is decoded."""

from fingerclass_gui.domain.errors import UnreadableError

GREATEST_BYTES = 500_000_000
GREATEST_PIXELS = 85_000_000  # in one image: a tenprint card at 1000 ppi has 64 million
GREATEST_FILE_PIXELS = 400_000_000  # in all the pages of one file
GREATEST_PAGES = 200


def check_limit(amount: int, limit: int, what: str) -> None:
    """Raise UnreadableError if there is too much of something."""
    if amount > limit:
        raise past(limit, what)


def past(limit: int, what: str) -> UnreadableError:
    """The error for a limit that was passed."""
    return UnreadableError(f"The file has more than the limit of {limit:,} {what}.")
