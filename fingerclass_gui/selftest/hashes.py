"""The shipped files are those that this version was made with."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from fingerclass_gui.installation import manifest
from fingerclass_gui.selftest.checks import Check


def checks(_: Path) -> Iterator[Check]:
    expected = manifest.expected()
    for folder in manifest.FOLDERS:
        listed = {name: sha for name, sha in expected.items() if name.startswith(f"{folder}/")}
        if folder == "models" and listed:
            for name, digest in listed.items():
                yield Check(f"Hash of {name}", digest, partial(_hash, folder, name))
        else:
            yield Check(f"Hashes of {folder}/", "all as listed", partial(_compare, folder, listed))


def _hash(folder: str, name: str) -> str:
    return manifest.found(folder).get(name, "missing")


def _compare(folder: str, listed: dict[str, str]) -> str:
    differing = sorted({name for name, _ in manifest.found(folder).items() ^ listed.items()})
    return f"changed, missing or added: {', '.join(differing)}" if differing else "all as listed"
