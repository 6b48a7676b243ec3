"""The work on one file."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from fingerclass_gui.batch.ordering import ahead
from fingerclass_gui.batch.parcels import Parcel
from fingerclass_gui.domain.contents import Contents
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result, Verdict
from fingerclass_gui.engine.analysis import Analysis, analyse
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


def classify_parcels(
    parcels: Iterable[Parcel], settings: Settings, together: int
) -> Iterator[list[Result]]:
    """For each file, a result for each print, then each refused image. A failure is never raised.

    Each stage takes `together` prints in turn, which keeps its code and tables in the cache.
    """
    opened = (_open(parcel, settings) for parcel in parcels)
    files = ahead(opened, together, lambda file: sum(print_.pixels.size for print_ in file[0]))
    analysed = (part for prints, rest in files for part in chain(map(_analyse, prints), [rest]))
    results: list[Result] = []
    for part in ahead(analysed, 2 * together - 1, _weight):
        if isinstance(part, list):  # the refusals end each file
            yield [*results, *part]
            results = []
        else:
            results.append(_decide(part, settings) if isinstance(part, Analysis) else part)


def _open(parcel: Parcel, settings: Settings) -> tuple[list[Print], list[Result]]:
    try:
        contents = decode_prints(parcel.content(), parcel.file, settings.ppi)
    except Exception as error:
        return [], [Result(parcel.file, error=explain(error))]
    return contents.images, [
        Result(parcel.file, error=refused.reason, record=refused.record, index=index)
        for index, refused in enumerate(contents.refused, len(contents.images))
    ]


def _analyse(print_: Print) -> Analysis | Result | list[Result]:
    try:
        return analyse(print_)
    except Exception as error:
        return Result(print_.file, print_.source, error=explain(error))


def _weight(part: object) -> int:
    return part.enhanced.size if isinstance(part, Analysis) else 0


def _decide(analysis: Analysis, settings: Settings) -> Result:
    print_ = analysis.print
    try:
        return Result(print_.file, print_.source, decide(analysis, settings))
    except Exception as error:
        return Result(print_.file, print_.source, error=explain(error))


def explain(error: Exception) -> str:
    """Why the work on a file failed, in a sentence."""
    if isinstance(error, UnreadableError | CaseError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory to analyse the image."
    return f"The analysis failed unexpectedly ({type(error).__name__}: {error})."
