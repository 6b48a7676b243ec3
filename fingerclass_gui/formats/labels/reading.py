"""Telling what kind of thing a path holds, and handing it to the reader for that kind."""

import re
from collections.abc import Callable
from pathlib import Path

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import LabelRow, Problem, Reading
from fingerclass_gui.domain.notations import Notation
from fingerclass_gui.formats.folders import StrPath, is_image
from fingerclass_gui.formats.labels import class_folders, delimited, jsonl, sd4, workbooks
from fingerclass_gui.formats.labels.contents import Found, check_rows, filled_text, read_bytes

_CLASSIFY_TABLE = re.compile(r"\s*Class +Sure +Review +File\s")


def read_labels(
    path: StrPath, notation: str | None = None, tell: Callable[[Reading], object] = lambda _: None
) -> tuple[list[LabelRow], list[Problem]]:
    """The usable rows of a file or folder of labels, and why each of the others is not usable.

    `notation` names the `Notation` of its classes, which is otherwise settled from all of them.
    `tell` is given the `Reading` of each column whose codes mean something else in other notations.
    Raises UnreadableError if the whole of it is unusable, and NotationError if it is ambiguous.
    """
    path, chosen = Path(path), Notation(notation) if notation else None
    readings: dict[str, Reading] = {}
    rows: list[LabelRow] = []
    problems: list[Problem] = []
    try:
        for found in _folder(path, chosen) if path.is_dir() else _file(path, chosen):
            if isinstance(found, LabelRow):
                rows.append(found)
            elif isinstance(found, Reading):
                readings[found.sentence] = found
            else:
                problems.append(found)
            check_rows(len(rows) + len(problems))
    except OSError as error:
        raise UnreadableError(f"It cannot be read: {error.strerror or error}.") from error
    if not rows and not problems:
        raise UnreadableError("The file has a header but no labels below it.")
    for reading in readings.values():
        tell(reading)
    return rows, problems


def _folder(folder: Path, notation: Notation | None) -> Found:
    return list(sd4.read_folder(folder)) or class_folders.read(folder, notation)


def _file(path: Path, notation: Notation | None) -> Found:
    data = read_bytes(path)
    if workbooks.is_workbook(data):
        return workbooks.read(data, notation)
    if is_image(path):
        raise UnreadableError("The file is an image. Choose a table of labels, or a folder.")
    text = filled_text(data)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return jsonl.read(text, notation)
    if _CLASSIFY_TABLE.match(text):
        raise UnreadableError(
            "This is the table that classify shows on screen. "
            "Run classify again with --format csv or --format jsonl."
        )
    return [sd4.read(path.name, text)] if sd4.is_sd4(text) else delimited.read(text, notation)
