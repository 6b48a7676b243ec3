"""What the About box and the self-test's record say of this installation."""

import platform
import re
import sqlite3
import sys
from collections.abc import Iterable
from importlib import metadata

from fingerclass_gui import __version__
from fingerclass_gui.formats.bundled import RESOURCES
from fingerclass_gui.installation import manifest

InstallationFacts = dict[str, dict[str, str]]  # sections, each of names and values


def installation_facts() -> InstallationFacts:
    program = {
        "Version": __version__,
        "Installed as": "a bundle" if getattr(sys, "frozen", False) else "a Python package",
        "Platform": platform.platform(),
        "Python": platform.python_version(),
        "SQLite": sqlite3.sqlite_version,
    }
    models = {
        name.split("/")[1]: digest for name, digest in manifest.actual_hashes("models").items()
    }
    return {"Program": program, "Models (SHA-256)": models, "Libraries": _library_versions()}


def as_text(sections: InstallationFacts) -> str:
    """The sections as plain text, with each one's values in a column."""
    lines = []
    for title, values in sections.items():
        width = max(map(len, values), default=0)
        lines += [title, *(f"  {name:{width}}  {value}" for name, value in values.items()), ""]
    return "\n".join(lines)


def licence_notices() -> str:
    """The licences of what ships with the program. A bundle adds those of its libraries."""
    files = [*sorted(RESOURCES.glob("notices/*.txt")), *sorted(RESOURCES.glob("fonts/*.txt"))]
    return "\n\n".join(f"==== {path.stem} ====\n\n{path.read_text('utf-8')}" for path in files)


def library_names(requirements: Iterable[str]) -> list[str]:
    """The packages that requirements such as "numpy>=2.0" name, each once, less the extras'."""
    names = {re.split(r"[^\w.-]", line)[0] for line in requirements if "extra ==" not in line}
    return sorted(names, key=str.casefold)


def _library_versions() -> dict[str, str]:
    try:
        names = library_names(metadata.requires("fingerclass") or ())
    except metadata.PackageNotFoundError:  # run from a checkout that was never installed
        names = ["fingerclass"]
    return {name: _version(name) for name in names}


def _version(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "not installed"
