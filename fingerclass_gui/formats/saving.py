"""Saving a file whole or not at all, and opening one for results that come bit by bit."""

import os
import uuid
from pathlib import Path
from typing import TextIO

_LISTING_BY_SUFFIX = {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl"}


def save_bytes(path: Path, data: bytes) -> None:
    """Write a file. If that fails with OSError, whatever was at `path` is still there."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def open_text(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def listing_for(path: Path | None) -> str:
    """The form of results that a file's ending asks for."""
    return _LISTING_BY_SUFFIX.get(path.suffix.lower() if path else "", "table")
