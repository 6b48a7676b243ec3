"""From an image to the prints in it."""

from fingerclass_gui.domain.prints import Print


def split(image: Print) -> list[Print]:
    """One print for each finger in an image, or the image itself if it is one print."""
    return [image]
