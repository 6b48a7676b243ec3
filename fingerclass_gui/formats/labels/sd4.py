"""The text files of NIST Special Database 4, one beside each image.

    Gender: M
    Class: T
    History: f0008_10.pct TL a221a.pct

The History line repeats the class, with a second letter if the print has a reference class.
f0008_10 and s0008_10 are the first and second impressions of one finger.
"""

import re
from pathlib import Path, PurePosixPath

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import LabelRow, Problem
from fingerclass_gui.domain.labels import Answer, Level
from fingerclass_gui.formats.folders import SUFFIXES, files_below
from fingerclass_gui.formats.labels.contents import Found, read_bytes, to_text

_LETTERS = dict(zip("ATLRW", Pattern, strict=True))
_CLASS = re.compile(r"^[ \t]*Class[ \t]*:(.*)", re.I | re.M)
_HISTORY = re.compile(r"^[ \t]*History[ \t]*:[ \t]*\S+[ \t]+([a-z]+)(?!\S)", re.I | re.M)
_NAME = re.compile(r"[fs](\d+)_\d+", re.I)
_LONGEST = 400  # bytes; a real one has about 55


def is_sd4(text: str) -> bool:
    lines = [line for line in text[:_LONGEST].splitlines() if line.strip()]
    return all(re.match(r"\s*\w+\s*:", line) for line in lines) and bool(_CLASS.search(text))


def read(where: str, text: str) -> LabelRow | Problem:
    """The label in the text file whose path is `where`."""
    classes, history = _CLASS.findall(text), _HISTORY.search(text)
    if len(classes) != 1:
        return Problem(where, 'It does not have exactly one line such as "Class: W".')
    letter = classes[0].strip().upper()
    letters = history[1].upper() if history else letter
    for one in (letter, *letters):
        if one not in _LETTERS:
            return Problem(where, f'"{one}" is not one of the classes A, T, L, R and W.')
    others = set(letters) - {letter}
    if letter not in letters or len(others) > 1:
        return Problem(where, f'The class "{letter}" does not fit the history\'s "{letters}".')
    answer = Answer(Level.PATTERN, _LETTERS[letter], _LETTERS[others.pop()] if others else None)
    stem = PurePosixPath(where).stem
    name = _NAME.fullmatch(stem)
    return LabelRow(where, stem, None, answer, name[1] if name else None)


def read_folder(folder: Path) -> Found:
    """Nothing, if there is no such text file in or below the folder."""
    paths = list(map(Path, files_below(folder)))
    texts = {path: _text(path) for path in paths if path.suffix.lower() == ".txt"}
    if not any(map(is_sd4, texts.values())):
        return
    described = {path.stem.casefold() for path in texts}
    images = {path.stem.casefold() for path in paths if path.suffix.lower() in SUFFIXES}
    for path in paths:
        where, stem = path.relative_to(folder).as_posix(), path.stem.casefold()
        if path in texts and (is_sd4(texts[path]) or _NAME.fullmatch(stem) or stem in images):
            yield read(where, texts[path])
        elif path.suffix.lower() in SUFFIXES and stem not in described:
            yield Problem(where, "The image has no text file that gives its class.")


def _text(path: Path) -> str:
    """Empty if it cannot be one of these files, which `read` reports where one was expected."""
    try:
        return to_text(read_bytes(path)) if 0 < path.stat().st_size <= _LONGEST else ""
    except (OSError, UnreadableError):
        return ""
