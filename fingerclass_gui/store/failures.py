"""Turning what SQLite and the system report into sentences."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fingerclass_gui.domain.errors import CaseError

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
_BY_ERRNO[errno.EEXIST] = "{name} exists already. Choose another name."
_BY_ERRNO |= dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), _READ_ONLY)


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
