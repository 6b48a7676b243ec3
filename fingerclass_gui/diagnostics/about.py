"""What the About box and the self-test's record say of this installation."""

import platform
import sqlite3
import sys
from importlib import metadata

from fingerclass_gui import __version__
from fingerclass_gui.formats.bundled import RESOURCES
from fingerclass_gui.installation import manifest

InstallationFacts = dict[str, dict[str, str]]  # sections, each of names and values

LIBRARIES = (
    *("chardet", "defusedxml", "filelock", "fpdf2", "joblib", "matplotlib", "numpy"),
    *("opencv-python-headless", "openpyxl", "pikepdf", "pillow", "platformdirs", "pyqtgraph"),
    *("PySide6-Essentials", "scikit-learn", "threadpoolctl", "tqdm", "uharfbuzz", "wsq"),
)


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
    libraries = {name: _version(name) for name in LIBRARIES}
    return {"Program": program, "Models (SHA-256)": models, "Libraries": libraries}


def as_text(sections: InstallationFacts) -> str:
    lines = []
    for title, values in sections.items():
        width = max(map(len, values), default=0)
        lines += [title, *(f"  {name:{width}}  {value}" for name, value in values.items()), ""]
    return "\n".join(lines)


def licence_notices() -> str:
    """The licences of what ships with the program. A bundle adds those of its libraries."""
    files = [*sorted(RESOURCES.glob("notices/*.txt")), *sorted(RESOURCES.glob("fonts/*.txt"))]
    return "\n\n".join(f"==== {path.stem} ====\n\n{path.read_text('utf-8')}" for path in files)


def _version(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "not installed"
