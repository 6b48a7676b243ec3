"""The work on one file."""

import os
from dataclasses import replace

from fingerclass_gui.batch.parcels import Parcel
from fingerclass_gui.domain.contents import Contents
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result, Verdict
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.engine.decision import decide
from fingerclass_gui.engine.resolution import with_scale
from fingerclass_gui.engine.splitting import split
from fingerclass_gui.formats.reading import decode, decode_record, file_content


def read_prints(path: str | os.PathLike[str], ppi: float | None = None) -> list[Print]:
    """The prints that can be read in a file. Raises UnreadableError if there are none."""
    return decode_prints(file_content(path), os.fspath(path), ppi).images


def decode_images(data: bytes, file: str, ppi: float | None = None) -> Contents:
    """A file's whole images, each with its scale. Raises UnreadableError if none can be read."""
    contents = decode(data, file, ppi)
    return Contents([with_scale(image) for image in contents.images], contents.refused)


def decode_image(data: bytes, file: str, record: int, ppi: float | None = None) -> Print:
    """One of those images, without decoding the others. Raises UnreadableError."""
    return with_scale(decode_record(data, file, record, ppi))


def decode_prints(data: bytes, file: str, ppi: float | None = None) -> Contents:
    """The prints in those images, numbered through the file."""
    whole = decode_images(data, file, ppi)
    prints = (print_ for image in whole.images for print_ in split(image))
    numbered = [replace(print_, index=index) for index, print_ in enumerate(prints)]
    return Contents(numbered, whole.refused)


def classify(print_: Print, settings: Settings | None = None) -> Verdict:
    """Analyse a print and decide its class."""
    if settings and settings.ppi:
        print_ = replace(print_, ppi=settings.ppi)
    return decide(analyse(print_), settings)


def classify_file(parcel: Parcel, settings: Settings) -> list[Result]:
    """A result for each print in a file, then each refused image. A failure is never raised."""
    file = parcel.file
    try:
        contents = decode_prints(parcel.content(), file, settings.ppi)
    except Exception as error:
        return [Result(file, error=explain(error))]
    refusals = [
        Result(file, error=refused.reason, record=refused.record, index=index)
        for index, refused in enumerate(contents.refused, len(contents.images))
    ]
    return [_result(print_, settings) for print_ in contents.images] + refusals


def _result(print_: Print, settings: Settings) -> Result:
    try:
        return Result(print_.file, print_.source, classify(print_, settings))
    except Exception as error:
        return Result(print_.file, print_.source, error=explain(error))


def explain(error: Exception) -> str:
    """Why the work on a file failed, in a sentence."""
    if isinstance(error, UnreadableError | CaseError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory to analyse the image."
    return f"The analysis failed unexpectedly ({type(error).__name__}: {error})."
