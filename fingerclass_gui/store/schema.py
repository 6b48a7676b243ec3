"""The files' formats. A version is the number of migrations that a file has been through."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from fingerclass_gui.domain.errors import CaseError

SUFFIX = ".fpcase"
HISTORY = """
    CREATE TABLE history (
        seq INTEGER PRIMARY KEY AUTOINCREMENT,
        at TEXT NOT NULL,
        who TEXT NOT NULL,
        kind TEXT NOT NULL,
        body TEXT NOT NULL,
        hash TEXT NOT NULL
    )"""
DERIVED = """
    CREATE TABLE derived (
        part TEXT NOT NULL, key INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (part, key)
    )"""


@dataclass(frozen=True)
class Format:
    """A kind of file. Of one that `erases`, nothing overwritten stays in it or in a journal.

    Never change a migration that has been released: add another.
    """

    noun: str
    suffix: str
    application_id: bytes
    migrations: list[str]
    erases: bool = False

    def version_of(self, connection: sqlite3.Connection, path: Path) -> int:
        """The format of an existing file. Raises CaseError for a foreign file or a newer one."""
        found = connection.execute("PRAGMA application_id").fetchone()[0]
        if found != int.from_bytes(self.application_id):
            raise CaseError(f"{path.name} is not a FingerClass {self.noun}.")
        version = int(connection.execute("PRAGMA user_version").fetchone()[0])
        if version > len(self.migrations):
            raise CaseError(
                f"{path.name} was made by a newer FingerClass (format {version}; this one reads "
                f"up to {len(self.migrations)}). Update FingerClass to open it."
            )
        return version

    def migrate(self, connection: sqlite3.Connection, version: int) -> None:
        """Bring a file from `version` to today's format, wholly or not at all."""
        connection.executescript(
            f"BEGIN; {';'.join(self.migrations[version:])};"
            f"PRAGMA application_id = {int.from_bytes(self.application_id)};"
            f"PRAGMA user_version = {len(self.migrations)}; COMMIT;"
        )

    def fits(self, path: str | Path) -> bool:
        """Whether a file is named as one of these, or has the header of one."""
        if Path(path).suffix.lower() == self.suffix:
            return True
        with suppress(OSError):
            if Path(path).is_file():
                with Path(path).open("rb") as file:
                    return file.read(72)[68:] == self.application_id
        return False


def append_only(noun: str, *tables: str) -> str:
    """The triggers that refuse to change or delete a row."""
    return "".join(
        f"""CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table}
        BEGIN SELECT RAISE(ABORT, 'a {noun} is append-only'); END;"""
        for table in tables
        for change in ("update", "delete")
    )


# Entries are hashed, so a migration does not rewrite them; `state.py` goes on reading every kind
# of entry that was ever written. A new kind needs a new format, or older versions call it damage.
MIGRATIONS = [
    f"""
    {HISTORY};
    CREATE TABLE blobs (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL);
    {append_only("case", "history", "blobs")}
    """,
    # Format 2 has more kinds of entry and levels of label, and keeps what the history adds up to.
    DERIVED,
    # Format 3 has more kinds of entry.
    "DELETE FROM derived",
]


def case_format() -> Format:
    return Format("case", SUFFIX, b"FgCl", MIGRATIONS)


def is_case(path: str | Path) -> bool:
    return case_format().fits(path)
