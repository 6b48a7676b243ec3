"""The file's format. Its version is the number of migrations that it has been through."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from fingerclass_gui.domain.errors import CaseError

SUFFIX = ".fpcase"
APPLICATION_ID = int.from_bytes(b"FgCl")

_GUARDS = "".join(
    f"""CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table}
        BEGIN SELECT RAISE(ABORT, 'a case is append-only'); END;"""
    for table in ("history", "blobs")
    for change in ("update", "delete")
)

# Never change one that has been released: add another. Entries are hashed, so a migration does not
# rewrite them; `state.py` goes on reading every kind of entry that was ever written.
MIGRATIONS = [
    f"""
    PRAGMA application_id = {APPLICATION_ID};
    CREATE TABLE history (
        seq INTEGER PRIMARY KEY AUTOINCREMENT,
        at TEXT NOT NULL,
        who TEXT NOT NULL,
        kind TEXT NOT NULL,
        body TEXT NOT NULL,
        hash TEXT NOT NULL
    );
    CREATE TABLE blobs (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL);
    {_GUARDS}
    """,
]


def version_of(connection: sqlite3.Connection, path: Path) -> int:
    """The format of an existing case. Raises CaseError for a foreign file or a newer one."""
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise CaseError(f"{path.name} is not a FingerClass case.")
    version = int(connection.execute("PRAGMA user_version").fetchone()[0])
    if version > len(MIGRATIONS):
        raise CaseError(
            f"{path.name} was made by a newer FingerClass (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}). Update FingerClass to open it."
        )
    return version


def migrate(connection: sqlite3.Connection, version: int, backup: Path | None = None) -> None:
    """Bring a file from `version` to today's format, wholly or not at all, after copying it."""
    if version == len(MIGRATIONS):
        return
    if backup and not backup.exists():
        with closing(sqlite3.connect(backup)) as copy:
            connection.backup(copy)
    steps = ";".join(MIGRATIONS[version:])
    connection.executescript(f"BEGIN; {steps}; PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;")


def is_case(path: str | Path) -> bool:
    """Whether a file is named as a case, or has a case's header."""
    if Path(path).suffix.lower() == SUFFIX:
        return True
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(72)[68:] == APPLICATION_ID.to_bytes(4)
    return False
