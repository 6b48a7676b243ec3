"""Saving a file whole or not at all."""

import os
import uuid
from pathlib import Path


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
