"""A table that says whose finger each print is. Unlike other labels, it needs no class."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.gallery import UNKNOWN, Finger, folded, parse_position
from fingerclass_gui.formats.labels import delimited, workbooks
from fingerclass_gui.formats.labels.columns import COLUMN_NAMES, Layout
from fingerclass_gui.formats.labels.contents import filled_text, read_bytes, sha256_of
from fingerclass_gui.formats.labels.names import keys
from fingerclass_gui.formats.labels.paths import Lookup
from fingerclass_gui.formats.labels.rows import cell_of, index_of, sha256_in
from fingerclass_gui.formats.labels.tables import Table
from fingerclass_gui.formats.labels.vocabulary import RowError

_FINGERS = Layout(
    {name: COLUMN_NAMES[name] for name in ("file", "index", "finger", "position", "sha256")}
    | {"subject": [keys("subject, subject id"), keys("person, person id")]},
    ("subject", "finger"),
    'No header was found. One row must name a "file" column, and a "subject" or "finger" column.',
)

ByIndex = dict[int | None, Finger]  # None stands for every print of the file


def read_fingers(path: Path, files: Iterable[str]) -> dict[str, ByIndex | str]:
    """What a CSV or XLSX file says of each of `files`, or a sentence on why that cannot be used.

    Raises UnreadableError if the whole of it is unusable.
    """
    try:
        records = _records(read_bytes(path))
    except (OSError, UnreadableError) as error:
        raise UnreadableError(f"{path}: {getattr(error, 'strerror', error)}") from error
    files = list(files)
    lookup = Lookup(
        ((row["file"], _sha256(row)) for _, row in records),
        ((file, file, 0) for file in files),
        lambda file: sha256_of(Path(file)),
    )
    found: dict[str, ByIndex] = {}
    faults: dict[str, str] = {}
    for where, row in records:
        matches = lookup.find(row["file"], _sha256(row)).get(0, {})
        try:
            sha256_in(row)
            if len(matches) > 1:
                raise RowError(f'"{row["file"]}" matches more than one file.')
            for file in matches:
                finger, index = _finger(row), index_of(cell_of(row, "index"))
                if found.setdefault(file, {}).setdefault(index, finger) != finger:
                    raise RowError("An earlier row gives another finger.")
        except (RowError, ValueError) as error:
            faults |= dict.fromkeys(matches, f"{path.name}, {where}: {error}")
    faults = {file: f"{path.name}: {why}" for file, why in _near_namesakes(found).items()} | faults
    missing = f"{path.name} has no row for it."
    return {file: faults.get(file) or found.get(file, missing) for file in files}


def _sha256(row: Mapping[str, str]) -> str | None:
    """None for a damaged hash too, so that the file of that name is told of it."""
    with suppress(RowError):
        return sha256_in(row)
    return None


def _records(data: bytes) -> list[tuple[str, dict[str, str]]]:
    """The rows that name a file, each with a cell for every column of its table."""
    if workbooks.is_workbook(data):
        tables = [one for one in workbooks.tables_in(data, _FINGERS) if isinstance(one, Table)]
    else:
        tables = [delimited.table_in(filled_text(data), _FINGERS)]
    if not tables:
        raise UnreadableError("Its table is on a hidden sheet, so it was not read.")
    records = []
    for table in tables:
        for where, row, too_long in table.records:
            if too_long:
                raise UnreadableError(f"There are more cells in {where} than in the header.")
            if row.get("file"):
                records.append((where, dict.fromkeys(table.columns, "") | row))
    return records


def _finger(row: Mapping[str, str]) -> Finger:
    """A position, where there is one, is what tells a subject's fingers apart."""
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
    return Finger(subject, UNKNOWN, name if name == subject else folded(name))


def _near_namesakes(found: Mapping[str, ByIndex]) -> dict[str, str]:
    """Why a file is refused whose subject is also spelled another way. They may be two people."""
    claims = [(file, finger.subject) for file in found for finger in found[file].values()]
    spellings: dict[str, set[str]] = {}
    for _, subject in claims:
        spellings.setdefault(folded(subject), set()).add(subject)
    return {
        file: f'"{subject}" and "{min(others)}" may be one subject. Spell them alike, or apart.'
        for file, subject in claims
        if (others := spellings[folded(subject)] - {subject})
    }
