"""A table that says whose finger each print is. Unlike other labels, it needs no class."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.gallery import UNKNOWN, Finger, parse_position
from fingerclass_gui.formats.labels.columns import COLUMN_NAMES
from fingerclass_gui.formats.labels.contents import check_rows, read_bytes, to_text
from fingerclass_gui.formats.labels.delimited import lines_of
from fingerclass_gui.formats.labels.names import key, keys
from fingerclass_gui.formats.labels.paths import Endings
from fingerclass_gui.formats.labels.rows import cell_of, index_of
from fingerclass_gui.formats.labels.tables import ROWS_ABOVE_HEADER, trimmed
from fingerclass_gui.formats.labels.vocabulary import RowError

_COLUMNS = {name: COLUMN_NAMES[name] for name in ("file", "index", "finger")} | {
    "subject": [keys("subject, subject id"), keys("person, person id")],
    "position": [keys("position, finger position, FGP")],
}
_NO_HEADER = (
    'No header was found. One row must name a "file" column, and a "subject" or "finger" column.'
)

ByIndex = dict[int | None, Finger]  # None stands for every print of the file


def read_fingers(path: Path, files: Iterable[str]) -> dict[str, ByIndex | str]:
    """What a CSV file says of each of `files`, or a sentence on why that cannot be used.

    Raises UnreadableError if the whole of it is unusable.
    """
    try:
        records = _records(to_text(read_bytes(path)))
    except (OSError, UnreadableError) as error:
        raise UnreadableError(f"{path}: {getattr(error, 'strerror', error)}") from error
    files = list(files)
    endings = Endings((row["file"] for _, row in records), ((file, file, 0) for file in files))
    found: dict[str, ByIndex] = {}
    faults: dict[str, str] = {}
    for where, row in records:
        matches = endings.find(row["file"]).get(0, {})
        try:
            if len(matches) > 1:
                raise RowError(f'"{row["file"]}" matches more than one file.')
            for file in matches:
                finger, index = _finger(row), index_of(cell_of(row, "index"))
                if found.setdefault(file, {}).setdefault(index, finger) != finger:
                    raise RowError("An earlier row gives another finger.")
        except (RowError, ValueError) as error:
            faults |= dict.fromkeys(matches, f"{path.name}, {where}: {error}")
    missing = f"{path.name} has no row for it."
    return {file: faults.get(file) or found.get(file, missing) for file in files}


def _records(text: str) -> list[tuple[str, dict[str, str]]]:
    check_rows(max(text.count("\n"), text.count("\r")) - 1)
    for separator in ",;\t|":
        lines = lines_of(text, separator)
        for _, header in islice(lines, ROWS_ABOVE_HEADER + 1):
            if places := _places(header):
                rows = ((where, _pick(where, cells, places, len(header))) for where, cells in lines)
                return [(where, row) for where, row in rows if row.get("file")]
    raise UnreadableError(_NO_HEADER)


def _places(header: Sequence[str]) -> dict[str, int] | None:
    places: dict[str, list[int]] = {}
    for column, groups in _COLUMNS.items():
        for group in groups:
            if found := [at for at, cell in enumerate(header) if key(cell) in group]:
                places.setdefault(column, found)
    if "file" not in places or places.keys().isdisjoint(("subject", "finger")):
        return None
    if twice := [column for column, found in places.items() if len(found) > 1]:
        raise UnreadableError(f"Two columns could be the {twice[0]} column. Remove one of them.")
    return {column: found[0] for column, found in places.items()}


def _pick(where: str, cells: Sequence[str], places: dict[str, int], width: int) -> dict[str, str]:
    if any(map(trimmed, cells[width:])):
        raise UnreadableError(f"There are more cells in {where} than in the header.")
    return {column: trimmed(cells[at]) for column, at in places.items() if at < len(cells)}


def _finger(row: Mapping[str, str]) -> Finger:
    """A position, where there is one, is what tells a subject's fingers apart."""
    name, code = row.get("finger", ""), cell_of(row, "position")
    position = parse_position(code) if code else UNKNOWN
    return Finger(row.get("subject") or name, position, "" if position else name)
