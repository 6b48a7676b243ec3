"""Checking a whole case or gallery: the file's structure, the chain, and every stored hash."""

import json
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.checkpoint import Checkpoint, replay
from fingerclass_gui.store.database import Database
from fingerclass_gui.store.gallery import Gallery
from fingerclass_gui.store.history import START
from fingerclass_gui.store.state import State

WRONG_INDEX = (
    "The index is damaged or altered: it is not what the history adds up to. "
    "`fingerclass case reindex` makes it anew, and loses nothing."
)


@dataclass(frozen=True)
class Verification:
    """`head` is the last entry's hash. Noted elsewhere, it shows that none was rewritten since."""

    entries: int
    originals: int
    head: str
    faults: tuple[str, ...]

    def __str__(self) -> str:
        sound = f"{self.entries:,} entries and {self.originals:,} originals are intact."
        return "\n".join(self.faults or (sound, f"The last entry's hash is {self.head}."))


def verify(
    path: str | os.PathLike[str], progress: Callable[[int, int], object] | None = None
) -> Verification:
    """Raises CaseError if the file cannot be opened or its chain is broken."""
    path = Path(path)
    with closing(Database(path, writable=False)) as database:
        faults, stored, state, head = database.faults(), {}, State(), START
        checkpoint = Checkpoint(database)
        for head in database.chain():
            replay(state, (head,), database)
            if sha256 := (body := json.loads(head.body)).get("sha256"):
                stored[sha256] = body.get("file") or f"the {head.kind} of entry {head.seq}"
            # A writer may have stored a later one meanwhile, which is no fault.
            wrong = head == checkpoint.head and not checkpoint.agrees_with(state)
            if wrong and Checkpoint(database).head == head:
                faults.append(WRONG_INDEX)
        for done, (sha256, what) in enumerate(stored.items(), 1):
            try:
                database.blob(sha256)
            except CaseError:
                faults.append(f"The copy of {what} is missing or altered.")
            if progress:
                progress(done, len(stored))
        return Verification(head.seq, len(state.originals), head.hash, (*faults,))


def reindex(path: str | os.PathLike[str]) -> None:
    """Make a case's checkpoint anew from its history. Raises CaseError."""
    with closing(Database(Path(path), writable=True)) as database:
        checkpoint = Checkpoint(database)
        checkpoint.spoilt = True
        checkpoint.save(checkpoint.head)
    Case(path).close()


def verify_gallery(
    path: str | os.PathLike[str], progress: Callable[[int, int], object] | None = None
) -> Verification:
    """Raises CaseError if the file cannot be opened, or its chain or a print's record is broken."""
    with Gallery(path, writable=False) as gallery:
        faults = gallery.faults()
        for done, id_ in enumerate(gallery.prints, 1):
            try:
                gallery.load(id_)
            except CaseError:
                faults.append(f"The pixels of print {id_} are missing or altered.")
            if progress:
                progress(done, len(gallery.prints))
        return Verification(gallery.head.seq, len(gallery.prints), gallery.head.hash, (*faults,))
