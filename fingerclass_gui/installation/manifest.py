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
    """By path within the resources, the hash that each file had when this version was made."""
    rows = (line.split(maxsplit=1) for line in MANIFEST.read_text("utf-8").splitlines())
    return {name: digest for digest, name in rows}


def actual_hashes(folder: str) -> dict[str, str]:
    """The same for the files that are in one of the folders now."""
    files = {f"{folder}/{path.name}": path for path in (RESOURCES / folder).glob(FOLDERS[folder])}
    return {name: _sha256(files[name]) for name in sorted(files)}


def manifest_text() -> str:
    hashes = (each for folder in FOLDERS for each in actual_hashes(folder).items())
    return "".join(f"{digest}  {name}\n" for name, digest in hashes)


def _sha256(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        return f"unreadable: {error.strerror}"


if __name__ == "__main__":
    saving.save_bytes(MANIFEST, manifest_text().encode())
