"""What the history adds up to, kept in the case so that opening replays only the entries since.

The root names the entry that it was made at and seals each column's chunks, and a shelf's column
seals its values. So every record is checked as it is read, and the history replaces a bad one.
"""

import itertools
import json
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.provenance import index_digest
from fingerclass_gui.store.columns import MOST_ROWS, is_sound
from fingerclass_gui.store.database import DERIVED, PAGE, Database, damaged
from fingerclass_gui.store.history import START, Body, Entry, digest
from fingerclass_gui.store.parts import Parts, Record
from fingerclass_gui.store.state import State

BLOCK = 16  # neighbouring values cost little more to read than one
ROOT = "", 0
_SELECT = "SELECT key, CAST(data AS BLOB) FROM derived WHERE part = ? AND key BETWEEN ? AND ?"


class Checkpoint:
    """`state` starts as the stored one, which was made at `head`, or else empty.

    `spoilt` says that a record was found bad, so that all must be made again.
    """

    def __init__(self, database: Database) -> None:
        self.database, self.spoilt = database, False
        self._root, self.head = self._read_root() or ({}, START)
        self._opened_at, self._sum = self.head, self._root.get("sum", 0)
        self._remade: dict[tuple[str, int], bytes | None] = {}
        self._mutex = threading.Lock()
        self.state = State(Parts(self._root.get("parts"), self._fetch), self._root.get("facts"))

    def check_history(self) -> None:
        """Raises CaseError if an entry that opening did not read is damaged. For any thread."""
        last, total = self._opened_at.seq, 0
        # On a connection of its own, so that the window's reads do not wait for it.
        with suppress(CaseError), closing(Database(self.database.path, writable=False)) as own:
            for start in range(0, last, PAGE):
                self.database.length()  # which raises once the case is closed
                total = own.checksum(start, min(start + PAGE, last), total)
            if total == self._root.get("sum", 0):
                return
        self.database.check_chain()  # which names the entry

    def save(self, head: Entry) -> None:
        """Store the state, which has reached `head`, wholly or not at all."""
        total = self.database.checksum(self.head.seq, head.seq, self._sum)
        with self.database.writing(()) as file:
            if self.spoilt or self.head is START:
                file.execute("DROP TABLE IF EXISTS derived")
                file.execute(DERIVED)
            records = () if self.spoilt else _records(self.state, head, total)
            for gone, some in itertools.groupby(records, lambda record: record[2] is None):
                if gone:
                    keys = (record[:2] for record in some)
                    file.executemany("DELETE FROM derived WHERE part = ? AND key = ?", keys)
                else:
                    file.executemany("REPLACE INTO derived VALUES (?, ?, ?)", some)
        self.state.parts.saved()
        self.head, self._sum = head, total

    def agrees_with(self, replayed: State) -> bool:
        """Whether what is stored is just what a replay up to `head` gives."""
        records = _records(replayed, self.head, self.database.checksum(0, self.head.seq))
        for part, some in itertools.groupby(records, lambda record: record[0]):
            wanted = {key: data for _, key, data in some if data}
            stored = self._select(part, min(wanted, default=0), max(wanted, default=0))
            if not wanted.items() <= stored.items():
                return False
        return True

    def _read_root(self) -> tuple[Body, Entry] | None:
        sealed, _, text = self._select(*ROOT, ROOT[1]).get(ROOT[1], b"").partition(b" ")
        with suppress(KeyError, TypeError, ValueError):
            root = json.loads(text)
            if sealed.decode() == digest(text) and root["made_by"] == index_digest():
                head = next(self.database.entries(root["seq"] - 1, page=1), START)
                if head.hash == root["hash"]:
                    return root, head
        return None

    def _select(self, part: str, first: int, last: int) -> dict[int, bytes]:
        with suppress(CaseError):  # the first format has no such table, and any may be damaged
            return dict(self.database.query(_SELECT, part, first, last))
        return {}

    def _fetch(self, part: str, key: int, sealed: int) -> dict[int, bytes]:
        first = key - key % BLOCK  # but a column is read whole
        found = self._select(part, *((-MOST_ROWS, -1) if key < 0 else (first, first + BLOCK - 1)))
        if is_sound(found.get(key), key, sealed):
            return found
        # It is damaged, or this is a reader and a writer has stored a later one.
        with self._mutex:
            if not self._remade:
                entries = itertools.islice(self.database.chain(), self._opened_at.seq)
                replay(state := State(), entries, self.database)
                self._remade = {(code, n): data for code, n, data in state.parts.changes()}
        self.spoilt, data = True, self._remade.get((part, key))
        if not is_sound(data, key, sealed):
            raise CaseError(f"The index of {self.database.path.name} is wrong. Open it again.")
        return {key: data}


def replay(state: State, entries: Iterable[Entry], database: Database) -> None:
    for entry in entries:
        try:
            state.apply(entry)
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            raise damaged(database.path, f"entry {entry.seq} cannot be understood") from error


def _records(state: State, head: Entry, total: int) -> Iterator[Record]:
    yield from state.parts.changes()
    root = {"made_by": index_digest(), "seq": head.seq, "hash": head.hash, "sum": total}
    text = json.dumps(
        {**root, "parts": state.parts.outline(), "facts": state.facts()}, sort_keys=True
    )
    yield *ROOT, f"{digest(text.encode())} {text}".encode()
