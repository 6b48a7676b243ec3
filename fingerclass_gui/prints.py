"""From a file to its prints: its images are decoded, given a scale, and split into fingers."""

import os
from dataclasses import replace

from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.prints import Contents, Print
from fingerclass_gui.engine.channels import in_best_channel
from fingerclass_gui.engine.photographs.fingertips import as_photograph, fingertip_prints
from fingerclass_gui.engine.scale import with_scale
from fingerclass_gui.engine.splitting.split import split
from fingerclass_gui.formats.folders import StrPath
from fingerclass_gui.formats.images.read import decode_file, decode_record, file_content


def read_prints(path: StrPath, ppi: float | None = None) -> list[Print]:
    """The prints that can be read in a file. Raises UnreadableError if there are none."""
    return decode_prints(file_content(path), os.fspath(path), ppi).images


def decode_images(data: bytes, file: str, ppi: float | None = None) -> Contents:
    """A file's whole images, each with its scale, and in a channel if that shows ridges far better.

    Raises UnreadableError if none can be read.
    """
    contents = decode_file(data, file, ppi)
    images = (in_best_channel(as_photograph(image)) for image in contents.images)
    return Contents(list(map(_scaled, images)), contents.refused)


def decode_image(data: bytes, file: str, record: int, ppi: float | None = None) -> Print:
    """The whole image numbered `record`, from 0, with its scale. Raises UnreadableError."""
    return _scaled(as_photograph(decode_record(data, file, record, ppi)))


def decode_prints(data: bytes, file: str, ppi: float | None = None) -> Contents:
    """The prints in a file's content, numbered through the file. Raises UnreadableError."""
    whole = decode_images(data, file, ppi)
    prints = (print_ for image in whole.images for print_ in prints_in(image))
    numbered = [replace(print_, index=index) for index, print_ in enumerate(prints)]
    return Contents(numbered, whole.refused)


def prints_in(image: Print) -> list[Print]:
    """The prints of a whole image or, if it is a photograph of fingers, their mirrored tips."""
    return fingertip_prints(image) or split(image)


def explain_failure(error: Exception) -> str:
    """Why the work on a file failed, in a sentence."""
    if isinstance(error, UnreadableError | CaseError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory to analyse the image."
    return f"The analysis failed unexpectedly ({type(error).__name__}: {error})."


def _scaled(image: Print) -> Print:
    """A whole image with its scale. A photograph's is that of its fingers, whatever its tag."""
    return image if image.stored.fingertips else with_scale(image)
