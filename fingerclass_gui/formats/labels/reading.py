"""Telling what kind of thing a path holds, and handing it to the reader for that kind."""

import re
from pathlib import Path

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import LabelRow, Problem
from fingerclass_gui.formats.folders import StrPath, is_image
from fingerclass_gui.formats.labels import class_folders, delimited, jsonl, sd4, workbooks
from fingerclass_gui.formats.labels.contents import Found, check_rows, filled_text, read_bytes

_CLASSIFY_TABLE = re.compile(r"\s*Class +Sure +Review +File\s")


def read_labels(path: StrPath) -> tuple[list[LabelRow], list[Problem]]:
    """The usable rows of a file or folder of labels, and why each of the others is not usable.

    Raises UnreadableError if the whole of it is unusable or ambiguous.
    """
    path = Path(path)
    rows: list[LabelRow] = []
    problems: list[Problem] = []
    try:
        for count, found in enumerate(_folder(path) if path.is_dir() else _file(path), 1):
            check_rows(count)
            if isinstance(found, LabelRow):
                rows.append(found)
            else:
                problems.append(found)
    except OSError as error:
        raise UnreadableError(f"It cannot be read: {error.strerror or error}.") from error
    if not rows and not problems:
        raise UnreadableError("The file has a header but no labels below it.")
    return rows, problems


def _folder(folder: Path) -> Found:
    return list(sd4.read_folder(folder)) or class_folders.read(folder)


def _file(path: Path) -> Found:
    data = read_bytes(path)
    if is_image(path):
        raise UnreadableError("The file is an image. Choose a table of labels, or a folder.")
    if workbooks.is_workbook(data):
        return workbooks.read(data)
    text = filled_text(data)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return jsonl.read(text)
    if _CLASSIFY_TABLE.match(text):
        raise UnreadableError(
            "This is the table that classify shows on screen. "
            "Run classify again with --format csv or --format jsonl."
        )
    return [sd4.read(path.name, text)] if sd4.is_sd4(text) else delimited.read(text)
