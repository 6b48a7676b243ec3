"""The work on one file."""

import os
from dataclasses import replace

from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result, Verdict
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.engine.decision import decide
from fingerclass_gui.engine.resolution import with_scale
from fingerclass_gui.formats.reading import decode, file_content


def read_prints(path: str | os.PathLike[str], ppi: float | None = None) -> list[Print]:
    """The prints in a file, each with its scale. Raises UnreadableError."""
    return decode_prints(file_content(path), os.fspath(path), ppi)


def decode_prints(data: bytes, file: str, ppi: float | None = None) -> list[Print]:
    return [with_scale(print_) for print_ in decode(data, file, ppi)]


def classify(print_: Print, settings: Settings | None = None) -> Verdict:
    """Analyse a print and decide its class."""
    if settings and settings.ppi:
        print_ = replace(print_, ppi=settings.ppi)
    return decide(analyse(print_), settings)


def classify_file(file: str, settings: Settings) -> list[Result]:
    """A result for each print in a file. A failure is a result too, and is never raised."""
    try:
        prints = read_prints(file, settings.ppi)
        return [Result(file, print_.source, classify(print_, settings)) for print_ in prints]
    except Exception as error:
        return [Result(file, error=explain(error))]


def explain(error: Exception) -> str:
    """Why the work on a file failed, in a sentence."""
    if isinstance(error, UnreadableError | CaseError):
        return str(error)
    return f"The analysis failed unexpectedly ({type(error).__name__}: {error})."
