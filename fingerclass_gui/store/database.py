"""REWRITE THIS DOCSTRING.

Turning what SQLite and the system report into sentences.

The files' formats. A version is the number of migrations that a file has been through.

One open case or gallery: reading its rows, and appending to it durably.
"""

import errno
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from fingerclass_gui import saving
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.store.history import START, Entry, digest

_FULL = "The disk that holds {name} is full. Free some space and try again; earlier work is safe."
_READ_ONLY = "{name} or its folder is read-only. Work on a copy in a folder that you can write to."
_DAMAGED = "{name} is damaged. It has been left as it is; go back to a copy of it."
_BY_CODE = {
    "SQLITE_FULL": _FULL,
    "SQLITE_READONLY_DBMOVED": "{name} was moved or deleted while it was open. Open it again.",
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": _READ_ONLY,
    "SQLITE_PERM": _READ_ONLY,
    "SQLITE_BUSY": "Another program is using {name}. Try again when it has finished.",
    "SQLITE_NOTADB": "{name} is not a FingerClass {noun}, or its start is damaged.",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_IOERR": "The disk that holds {name} failed or is full. Earlier work is safe.",
}
_BY_ERRNO = {errno.ENOSPC: _FULL, errno.EDQUOT: _FULL}

CASE_SUFFIX = ".fpcase"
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

PATIENCE_S = 10  # for a reader in another process to finish
PAGE = 2000  # entries read at once, so that a reader never holds a writer up for long
_BY_ERRNO |= dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), _READ_ONLY)
_BY_ERRNO[errno.EEXIST] = "{name} exists already. Choose another name."


def damaged(path: Path, how: str) -> CaseError:
    return CaseError(f"{_DAMAGED.format(name=path.name)} ({how})")


@contextmanager
def explained(path: Path, noun: str = "case") -> Iterator[None]:
    """Raise CaseError in place of any failure of the database or the disk."""
    try:
        yield
    except sqlite3.Error as error:
        if isinstance(error, sqlite3.ProgrammingError) and "closed" in str(error):
            raise CaseError(f"{path.name} has been closed.") from error
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith("SQLITE_IOERR") and not path.exists():
            code = "SQLITE_READONLY_DBMOVED"
        known = next((words for start, words in _BY_CODE.items() if code.startswith(start)), None)
        if known is None:
            raise damaged(path, str(error)) from error
        raise CaseError(known.format(name=path.name, noun=noun)) from error
    except OSError as error:
        words = _BY_ERRNO.get(error.errno or 0, "{name} cannot be used: {why}.")
        raise CaseError(words.format(name=path.name, why=error.strerror)) from error


@dataclass(frozen=True)
class FileFormat:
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


def case_format() -> FileFormat:
    return FileFormat("case", CASE_SUFFIX, b"FgCl", MIGRATIONS)


def is_case(path: str | Path) -> bool:
    return case_format().fits(path)


class Database:
    """One process at a time may write; any may read. Safe to use from several threads.

    A writer brings an older file up to date. A reader takes it as it is.
    """

    def __init__(self, path: Path, *, writable: bool, kind: FileFormat | None = None) -> None:
        self.path, kind = path, kind or case_format()
        self._mutex = threading.Lock()
        with explained(path, kind.noun), ExitStack() as undo:
            if not path.is_file():
                raise CaseError(f"There is no {kind.noun} at {path}.")
            self._connection = undo.enter_context(closing(_connect(path)))
            version = kind.version_of(self._connection, path)
            self.outdated = not writable and version < len(kind.migrations)
            if writable:
                saving.check_target(path)
                undo.enter_context(_writer_lock(path))
                if kind.erases:
                    self._connection.execute("PRAGMA secure_delete = ON")
                if version < len(kind.migrations):
                    self.check_chain()  # a damaged file is left as it is
                    if not (backup := backup_path(path, version)).exists():
                        copy(path, backup)
                    kind.migrate(self._connection, version)
                if not kind.erases:
                    # Keeping the journal between commits makes them five times as fast.
                    self._connection.execute("PRAGMA journal_mode = PERSIST")
                    undo.callback(self._drop_journal)
            self._connection.execute(f"PRAGMA query_only = {not writable}")
            self._resources = undo.pop_all()

    def close(self) -> None:
        with self._mutex:
            self._resources.close()

    def _drop_journal(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.execute("PRAGMA journal_mode = DELETE")

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._mutex, explained(self.path):
            return self._connection.execute(sql, values).fetchall()

    def entries(self, last: int = 0, page: int = PAGE) -> Iterator[Entry]:
        """Those after `last`, unchecked."""
        sql = (
            "SELECT seq, at, who, kind, body, hash FROM history WHERE seq > ? ORDER BY seq LIMIT ?"
        )
        while rows := self.query(sql, last, page):
            yield from map(Entry._make, rows)
            last = rows[-1][0]

    def chain(self, head: Entry = START) -> Iterator[Entry]:
        """The entries after `head`. Raises CaseError where the history is broken or cut short."""
        counted = self.length()
        for entry in self.entries(head.seq):
            if not entry.follows(head):
                raise damaged(self.path, f"its history is broken at entry {head.seq + 1}")
            yield (head := entry)
        if not counted or head.seq < counted:
            raise damaged(self.path, f"its history stops short, at entry {head.seq}")

    def check_chain(self) -> None:
        for _ in self.chain():
            pass

    def length(self) -> int:
        """How many entries were ever made."""
        counted = self.query("SELECT seq FROM sqlite_sequence WHERE name = 'history'")
        return counted[0][0] if counted and isinstance(counted[0][0], int) else 0

    def checksum(self, after: int, last: int, total: int = 0) -> int:
        """The CRC of a run of entries, going on from `total`.

        It is much quicker than following the chain, and leaves Python free for other threads.
        """
        sql = """SELECT CAST(group_concat(seq || at || who || kind || body || hash, '') AS BLOB)
            FROM (SELECT * FROM history WHERE seq > ? AND seq <= ? ORDER BY seq)"""
        for start in range(after, last, PAGE):
            total = zlib.crc32(self.query(sql, start, min(start + PAGE, last))[0][0] or b"", total)
        return total

    def faults(self) -> list[str]:
        """What SQLite finds wrong with the file's structure."""
        checks = self.query("PRAGMA integrity_check(5)")
        return [f"The file is damaged: {row[0]}" for row in checks if row[0] != "ok"]

    def blob(self, sha256: str) -> bytes:
        rows = self.query("SELECT data FROM blobs WHERE sha256 = ?", sha256)
        if not rows or not isinstance(data := rows[0][0], bytes) or digest(data) != sha256:
            raise damaged(self.path, f"the data with hash {sha256[:12]} is missing or altered")
        return data

    def append(self, entries: Iterable[Entry], blobs: Mapping[str, bytes]) -> None:
        with self.writing(entries) as connection:
            connection.executemany("INSERT OR IGNORE INTO blobs VALUES (?, ?)", blobs.items())

    @contextmanager
    def writing(self, entries: Iterable[Entry]) -> Iterator[sqlite3.Connection]:
        """The entries and the block's own writes are all on the disk after it, or none is."""
        with self._mutex, explained(self.path), self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.executemany("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)", entries)


def create(path: Path, first: Entry, kind: FileFormat | None = None) -> None:
    """Make a file that holds one entry. Nothing is ever replaced."""
    with (
        explained(path),
        saving.building(path, replace=False) as draft,
        closing(_connect(draft, "rwc")) as connection,
    ):
        connection.execute("PRAGMA synchronous = OFF")  # it is synced as it is saved
        (kind or case_format()).migrate(connection, 0)
        connection.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)", first)


def copy(source: Path, path: Path) -> None:
    """Copy a case that nobody is writing to, with its permissions. Nothing is ever replaced."""
    with explained(path):
        saving.save_copy(source, path)


def require_free(path: Path) -> None:
    with explained(path):
        saving.check_target(path, replace=False)


def _connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    # A rollback journal, unlike a write-ahead log, leaves every commit in the one file, and works
    # on a network share.
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    connection = sqlite3.connect(
        uri, timeout=PATIENCE_S, uri=True, isolation_level=None, check_same_thread=False
    )
    with suppress(sqlite3.DatabaseError):  # a bad file is reported by the first real query
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
    return connection


def backup_path(path: Path, version: int | str) -> Path:
    """Where a file of an older format is copied before it is brought up to date."""
    return path.with_name(f"{path.stem}.format-{version}{path.suffix}")


def lock_path(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f".{real.name}.lock")


def _writer_lock(path: Path) -> AbstractContextManager[object]:
    """The system frees this lock when the process ends, however it ends."""
    mode = path.stat().st_mode & 0o666  # whoever may write the file must be able to lock it
    try:
        return filelock.FileLock(lock_path(path), mode=mode, thread_local=False).acquire(0)
    except filelock.Timeout:
        raise CaseError(f"{path.name} is open in another window. Close it there first.") from None
