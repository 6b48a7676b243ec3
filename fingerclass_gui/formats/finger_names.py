"""Whose finger a print is, by its file's name. A name that could mean two things means nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from fingerclass_gui.domain.gallery import Finger

_SD4 = re.compile(r"[fs](\d{4})_(0[1-9]|10)")  # the impression, the finger's number, its position
_NUMBERED = re.compile(r"(.*\S)_\d+")


def fingers_by_name(files: Iterable[str]) -> dict[str, Finger | str]:
    """Each file's finger, or a sentence on why its name does not give one."""
    stems = {file: Path(file).stem for file in files}
    found = {file: _finger(stem) for file, stem in stems.items()}
    first: dict[str, str] = {}
    doubts: dict[str, str] = {}
    positions: defaultdict[str, set[int]] = defaultdict(set)
    for file, finger in found.items():
        if finger is None:
            continue
        if (twin := first.setdefault(stems[file], file)) != file:
            doubts[finger.subject] = (
                f"{twin} and {file} have one name, so {finger.subject} could be two fingers."
            )
        positions[finger.subject].add(finger.position)
        if len(positions[finger.subject]) > 1:
            doubts[finger.subject] = (
                f"The names with {finger.subject} look like NIST SD4's, but there a number has "
                "only one ending, which is the finger's position."
            )
    unnamed = "Its name is not a finger, an underscore and a number, as in 101_3.tif."
    return {
        file: doubts.get(finger.subject, finger) if finger else unnamed
        for file, finger in found.items()
    }


def _finger(stem: str) -> Finger | None:
    if sd4 := _SD4.fullmatch(stem):
        return Finger(sd4[1], int(sd4[2]))
    numbered = _NUMBERED.fullmatch(stem)
    return Finger(numbered[1], name=numbered[1]) if numbered else None
