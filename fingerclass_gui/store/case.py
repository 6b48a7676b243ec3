"""An open case. Every change is an entry, which is on the disk before `state` shows it."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from fingerclass_gui import __version__
from fingerclass_gui.domain.cases import VerdictSummary
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.provenance import verdict_digest
from fingerclass_gui.store import database
from fingerclass_gui.store.checkpoint import Checkpoint, replay
from fingerclass_gui.store.database import case_format
from fingerclass_gui.store.entries import from_settings
from fingerclass_gui.store.history import START, Body, Entry, digest, login, next_entry
from fingerclass_gui.store.shelves import Shelf
from fingerclass_gui.store.state import NOBODY, recipe

# Characters of entries after which the checkpoint is renewed: about fifty prints, or 150 labels,
# which take some milliseconds to store or to replay.
TAIL = 60_000


class Change(NamedTuple):
    """An entry to be made. `data` is stored beside it, and its hash put in the body if need be."""

    kind: str
    body: Body
    data: bytes | None = None


class Case:
    """Raises CaseError, having changed nothing. Other threads may only read it.

    `examiner` is who is at work. `listeners` are told the kinds of entry after each change.
    Whoever opens it not `checked`, which is quicker for a large one, must see to `check_history`.
    `progress` is told how many of the entries have been replayed.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        writable: bool = True,
        checked: bool = True,
        progress: Callable[[int, int], object] = lambda *_: None,
    ) -> None:
        self.examiner = NOBODY
        self._original: Case | None = None
        self.listeners: list[Callable[[set[str]], None]] = []
        self.writable, self._tail, self._half_applied = writable, 0, False
        self._database = database.Database(Path(path), writable=writable)
        try:
            self._checkpoint = checkpoint = Checkpoint(self._database)
            self.state, self.head = checkpoint.state, checkpoint.head
            if checked:
                self.check_history()
            length = self._database.length()
            for entry in self._database.chain(self.head):
                self._take(entry)
                progress(entry.seq, length)
            self._keep_if(self._tail > TAIL)
        except BaseException:
            self._database.close()
            raise

    @classmethod
    def create(cls, path: str | os.PathLike[str], *, package: str | None = None) -> Self:
        body = {"version": __version__, "package": package}
        database.create(Path(path), next_entry(START, _who(NOBODY, package), "create", body))
        return cls(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        has_one = self._checkpoint.head is not START
        self._keep_if(has_one and (self._tail > 0 or self._checkpoint.spoilt))
        self._database.close()

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def outdated(self) -> bool:
        """Whether opening it for writing would raise its format."""
        return self._database.outdated

    @property
    def original(self) -> "Case":
        """The case that this is a snapshot of, or else itself."""
        return self._original or self

    def snapshot(self) -> Self:
        """The case as it is now, only to be read, for a thread that must not see it change."""
        still = copy.copy(self)
        still.state, still._original, still.writable = self.state.snapshot(), self.original, False
        return still

    def record(self, kind: str, **body: object) -> None:
        self.record_all([Change(kind, body)])

    def record_all(self, changes: Iterable[Change]) -> None:
        """Make several entries, all or none."""
        entries, blobs, who = [self.head], {}, _who(self.examiner, self.state.package)
        for kind, body, data in changes:
            if data is not None:
                body = {**body, "sha256": body.get("sha256") or digest(data)}
                blobs[body["sha256"]] = data
            entries.append(next_entry(entries[-1], who, kind, body))
        if entries := entries[1:]:
            if not self.writable:
                raise CaseError(f"{self.path.name} was opened for reading only.")
            self._database.append(entries, blobs)
            for entry in entries:
                self._take(entry)
            self._keep_if(self._tail > TAIL)
            for listener in list(self.listeners):
                listener({entry.kind for entry in entries})

    def blob(self, sha256: str) -> bytes:
        """Stored data, checked against its hash."""
        return self._database.blob(sha256)

    def history(self) -> Iterator[Entry]:
        """Every entry. Raises CaseError on coming to a damaged one."""
        return self._database.chain()

    def check_history(self) -> None:
        """Raises CaseError if an entry that opening had no need to read is damaged."""
        self._checkpoint.check_history()

    def briefs(self, settings: Settings) -> Shelf[VerdictSummary]:
        """The stored verdicts that this code and model made with these settings, by print."""
        return self.state.briefs[recipe(made_by(settings))]

    def move_to(self, path: Path) -> None:
        """Carry on under another name. The old file goes only once the new one is open."""
        database.copy(self.path, path)
        old, self._database = self._database, database.Database(path, writable=True)
        self._checkpoint.database = self._database
        old.close()
        discard(old.path)

    def _take(self, entry: Entry) -> None:
        self._half_applied = True  # and so it stays, after Ctrl-C for one
        replay(self.state, (entry,), self._database)
        self.head, self._tail = entry, self._tail + len(entry.body)
        self._half_applied = False

    def _keep_if(self, due: bool) -> None:
        if due and self.writable and not self._half_applied:
            self._tail = 0
            with suppress(CaseError):  # the entries are safe, and opening can replay them
                self._checkpoint.save(self.head)


def made_by(settings: Settings) -> Body:
    """What the entry of a verdict that is made now, with these settings, says made it."""
    program = {"version": __version__, "digest": verdict_digest(settings.method)}
    return {**program, "settings": from_settings(settings)}


def discard(path: Path) -> None:
    """Delete a closed case, and the copies that were made when its format was raised."""
    with suppress(OSError):
        path.unlink()
        for version in range(1, len(case_format().migrations)):
            database.backup_path(path, version).unlink(missing_ok=True)
        database.lock_path(path).unlink()


def _who(examiner: str, package: str | None) -> str:
    return examiner if examiner or package else login()  # a package does not say who made it
