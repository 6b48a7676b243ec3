"""Sizes past which a file is refused before it is decoded."""

from fingerclass_gui.domain.errors import UnreadableError

MAX_FILE_BYTES = 500_000_000
MAX_IMAGE_PIXELS = 100_000_000  # in one image: at 1000 ppi a card has 64 million and A4 has 97
MAX_FILE_PIXELS = 400_000_000  # in all the images of one file
MAX_IMAGES = 200  # the pages or image records of one file
MAX_RECORDS = 1000  # of any type, in one transaction


def check_limit(amount: int, limit: int, what: str) -> None:
    """Raise UnreadableError if there is too much of something."""
    if amount > limit:
        raise limit_error(limit, what)


def check_image_size(width: int, height: int) -> None:
    """Raise UnreadableError if an image is too large."""
    check_limit(width * height, MAX_IMAGE_PIXELS, "pixels in one image")


def check_image_count(images: int) -> None:
    """Raise UnreadableError if a file has too many images."""
    check_limit(images, MAX_IMAGES, "pages or images")


def limit_error(limit: int, what: str) -> UnreadableError:
    """The error for a limit that was passed."""
    return UnreadableError(f"The file has more than the limit of {limit:,} {what}.")
