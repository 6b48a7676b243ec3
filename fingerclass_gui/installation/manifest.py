"""The hashes of the files that ship. After changing one, write the list anew:

python -m fingerclass_gui.installation.manifest
"""

import hashlib
from pathlib import Path

from fingerclass_gui import saving
from fingerclass_gui.formats.bundled import RESOURCES

MANIFEST = RESOURCES / "SHA256SUMS"  # in the form that `sha256sum --check` reads
FOLDERS = {  # what a result or a report depends on
    "models": "*.fcmodel",
    "samples": "*.png",
    "guide": "*.png",
    "fonts": "*.tt[fc]",
    "selftest": "patch.*",
}


def listed_hashes() -> dict[str, str]:
    """The SHA-256 that each file had when this version was made, by path within the resources."""
    rows = (line.split(maxsplit=1) for line in MANIFEST.read_text("utf-8").splitlines())
    return {name: digest for digest, name in rows}


def actual_hashes(folder: str) -> dict[str, str]:
    """The SHA-256 of each file that is in one of the `FOLDERS` now, by path within resources."""
    files = {f"{folder}/{path.name}": path for path in (RESOURCES / folder).glob(FOLDERS[folder])}
    return {name: _sha256(files[name]) for name in sorted(files)}


def manifest_text() -> str:
    """The text of a manifest that lists the files as they are now."""
    hashes = (each for folder in FOLDERS for each in actual_hashes(folder).items())
    return "".join(f"{digest}  {name}\n" for name, digest in hashes)


def _sha256(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        return f"unreadable: {error.strerror}"


if __name__ == "__main__":
    saving.save_bytes(MANIFEST, manifest_text().encode())
