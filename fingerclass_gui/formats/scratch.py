"""Lists of names too long for memory, in SQLite's nameless databases, which spill to the disk."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing


def in_key_order(keyed: Iterable[tuple[bytes, str]]) -> Iterator[str]:
    """The names, by their keys and then by themselves."""
    with closing(_database("names (key, name)")) as database:
        rows = ((key, to_bytes(name)) for key, name in keyed)
        database.executemany("INSERT INTO names VALUES (?, ?)", rows)
        for (name,) in database.execute("SELECT name FROM names ORDER BY key, name"):
            yield _to_text(name)


class Tally:
    """Names, each of which can be taken as many times as it was added."""

    def __init__(self) -> None:
        self._database = _database("names (name PRIMARY KEY, added, taken) WITHOUT ROWID")

    def add(self, name: str) -> None:
        self._database.execute(
            "INSERT INTO names VALUES (?, 1, 0) ON CONFLICT (name) DO UPDATE SET added = added + 1",
            (to_bytes(name),),
        )

    def take(self, name: str) -> bool:
        """Whether there was one to take."""
        change = "UPDATE names SET taken = taken + 1 WHERE name = ? AND taken < added"
        return bool(self._database.execute(change, (to_bytes(name),)).rowcount)

    def left(self) -> Iterator[str]:
        for (name,) in self._database.execute("SELECT name FROM names WHERE taken < added"):
            yield _to_text(name)

    def put_back(self) -> None:
        self._database.execute("UPDATE names SET taken = 0")

    def clear(self) -> None:
        self._database.execute("DELETE FROM names")

    def close(self) -> None:
        self._database.close()


def to_bytes(name: str) -> bytes:
    """In the order of the text, also for a file's name that is not valid Unicode."""
    return name.encode("utf-8", "surrogatepass")


def _to_text(name: bytes) -> str:
    return name.decode("utf-8", "surrogatepass")


def _database(table: str) -> sqlite3.Connection:
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; CREATE TABLE {table}")
    return database
