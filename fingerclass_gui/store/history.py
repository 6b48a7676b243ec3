"""The hash-chained entries that say who did what, and when."""

import getpass
import hashlib
import json
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

Body = dict[str, Any]

_hashed_text = json.JSONEncoder(default=repr).encode  # `dumps` would make one for every entry


class Entry(NamedTuple):
    """A row of the history. `body` is JSON, and `hash` covers the rest and the hash before."""

    seq: int
    at: str
    who: str
    kind: str
    body: str
    hash: str

    def follows(self, previous: "Entry") -> bool:
        return self.seq == previous.seq + 1 and self.hash == _hash(previous, *self[:5])


START = Entry(0, "", "", "", "", "")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@cache  # asking may take a trip to a directory server
def login() -> str:
    """Who is at work, where nobody has given a name."""
    try:
        return f"login {getpass.getuser()}"
    except (OSError, KeyError):
        return "login unknown"


def author(examiner: str, package: str | None = None) -> str:
    """Who makes an entry: the examiner, or else the login, which a blind package must not show."""
    return examiner if examiner or package else login()


def next_entry(previous: Entry, who: str, kind: str, body: Body) -> Entry:
    fields = previous.seq + 1, now(), who, kind, json.dumps(body, allow_nan=False)
    return Entry(*fields, _hash(previous, *fields))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _hash(previous: Entry, *fields: object) -> str:
    return digest(_hashed_text([previous.hash, *fields]).encode())
