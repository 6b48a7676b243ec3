"""Checks on the paths that a command is given."""

from pathlib import Path


def same_file(output: Path, given: str | Path) -> bool:
    """Whether writing `output` would replace an input, by whatever name it was given."""
    try:
        return output.samefile(given)
    except OSError:
        return False
