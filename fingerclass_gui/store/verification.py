"""Checking a whole case or gallery: the file's structure, the chain, and every stored hash."""

import json
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.database import Database
from fingerclass_gui.store.gallery import Gallery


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
    with Case(path, writable=False) as case, closing(Database(path, writable=False)) as database:
        faults, stored = database.faults(), {}
        for entry in case.history():
            if sha256 := (body := json.loads(entry.body)).get("sha256"):
                stored[sha256] = body.get("file") or f"the {entry.kind} of entry {entry.seq}"
        for done, (sha256, what) in enumerate(stored.items(), 1):
            try:
                case.blob(sha256)
            except CaseError:
                faults.append(f"The copy of {what} is missing or altered.")
            if progress:
                progress(done, len(stored))
        return Verification(case.head.seq, len(case.state.originals), case.head.hash, (*faults,))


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
