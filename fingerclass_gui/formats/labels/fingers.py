"""Whose finger each print is, by a table of subjects and fingers or by its file's name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.search import UNKNOWN_POSITION, Finger, normalised_name, parse_position
from fingerclass_gui.formats.folders import sha256_of
from fingerclass_gui.formats.labels import tables, workbooks
from fingerclass_gui.formats.labels.matching import FileLookup
from fingerclass_gui.formats.labels.rows import cell_of, index_in, sha256_in
from fingerclass_gui.formats.labels.tables import COLUMN_NAMES, ParsedTable, TableSchema
from fingerclass_gui.formats.labels.vocabulary import RowError, name_keys

_FINGER_SCHEMA = TableSchema(
    {name: COLUMN_NAMES[name] for name in ("file", "index", "finger", "position", "sha256")}
    | {"subject": [name_keys("subject, subject id"), name_keys("person, person id")]},
    ("subject", "finger"),
    'No header was found. One row must name a "file" column, and a "subject" or "finger" column.',
)

FingersByIndex = dict[int | None, Finger]  # None stands for every print of the file

_SD4 = re.compile(r"[fs](\d{4})_(0[1-9]|10)")  # the impression, the finger's number, its position
_NUMBERED = re.compile(r"(.*\S)_\d+")


def read_fingers(path: Path, files: Iterable[str]) -> dict[str, FingersByIndex | str]:
    """What a CSV or XLSX file says of each of `files`, or a sentence on why that cannot be used.

    Raises UnreadableError if the whole of it is unusable.
    """
    try:
        records = _records(tables.read_bytes(path))
    except (OSError, UnreadableError) as error:
        raise UnreadableError(f"{path}: {getattr(error, 'strerror', error)}") from error
    files = list(files)
    lookup = FileLookup(
        ((row["file"], _sha256(row)) for _, row in records),
        ((file, file, 0) for file in files),
        lambda file: sha256_of(Path(file)),
    )
    found: dict[str, FingersByIndex] = {}
    faults: dict[str, str] = {}
    for where, row in records:
        matches = lookup.find(row["file"], _sha256(row)).get(0, {})
        try:
            sha256_in(row)
            if len(matches) > 1:
                raise RowError(f'"{row["file"]}" matches more than one file.')
            for file in matches:
                finger, index = _finger_in_row(row), index_in(row)
                if found.setdefault(file, {}).setdefault(index, finger) != finger:
                    raise RowError("An earlier row gives another finger.")
        except (RowError, ValueError) as error:
            faults |= dict.fromkeys(matches, f"{path.name}, {where}: {error}")
    faults = {file: f"{path.name}: {why}" for file, why in _near_namesakes(found).items()} | faults
    missing = f"{path.name} has no row for it."
    return {file: faults.get(file) or found.get(file, missing) for file in files}


def fingers_by_name(files: Iterable[str]) -> dict[str, Finger | str]:
    """Each file's finger, or why its name gives none. A name with two meanings gives none."""
    stems = {file: Path(file).stem for file in files}
    found = {file: _finger_in_name(stem) for file, stem in stems.items()}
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


def _records(data: bytes) -> list[tuple[str, dict[str, str]]]:
    """The rows that name a file, each with a cell for every column of its table."""
    if workbooks.is_workbook(data):
        sheets = workbooks.workbook_tables(data, _FINGER_SCHEMA)
        found = [one for one in sheets if isinstance(one, ParsedTable)]
    else:
        found = [tables.delimited_table(tables.non_empty_text(data), _FINGER_SCHEMA)]
    if not found:
        raise UnreadableError("Its table is on a hidden sheet, so it was not read.")
    records = []
    for table in found:
        for where, row, too_long in table.records:
            if too_long:
                raise UnreadableError(f"There are more cells in {where} than in the header.")
            if row.get("file"):
                records.append((where, dict.fromkeys(table.columns, "") | row))
    return records


def _sha256(row: Mapping[str, str]) -> str | None:
    """A row's hash, or None if it has none or a damaged one, which its file is then told of."""
    with suppress(RowError):
        return sha256_in(row)
    return None


def _finger_in_row(row: Mapping[str, str]) -> Finger:
    """A row's finger. A position, where there is one, tells a subject's fingers apart."""
    whose = "subject" if "subject" in row else "finger"
    if not (subject := cell_of(row, whose)):
        raise RowError(f"The {whose} is blank.")
    if code := cell_of(row, "position"):
        return Finger(subject, parse_position(code))
    if whose == "finger":
        return Finger(subject, name=subject)
    name = cell_of(row, "finger")
    if not name.isdecimal():  # data sets number fingers in their own ways
        with suppress(ValueError):
            return Finger(subject, parse_position(name))
    return Finger(subject, UNKNOWN_POSITION, name if name == subject else normalised_name(name))


def _near_namesakes(found: Mapping[str, FingersByIndex]) -> dict[str, str]:
    """Why a file is refused whose subject is also spelled another way. They may be two people."""
    claims = [(file, finger.subject) for file in found for finger in found[file].values()]
    spellings: dict[str, set[str]] = {}
    for _, subject in claims:
        spellings.setdefault(normalised_name(subject), set()).add(subject)
    return {
        file: f'"{subject}" and "{min(others)}" may be one subject. Spell them alike, or apart.'
        for file, subject in claims
        if (others := spellings[normalised_name(subject)] - {subject})
    }


def _finger_in_name(stem: str) -> Finger | None:
    if sd4 := _SD4.fullmatch(stem):
        return Finger(sd4[1], int(sd4[2]))
    numbered = _NUMBERED.fullmatch(stem)
    return Finger(numbered[1], name=numbered[1]) if numbered else None
