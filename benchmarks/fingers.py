"""The real prints that the search is measured on, each with its finger and its template."""

from pathlib import Path
from typing import NamedTuple

from fingerclass_gui.api import Print, find_files, read_prints
from fingerclass_gui.batch.templates import template_of
from fingerclass_gui.matching.template import Template

FLATS = ("uareu", "fvc2000-db2", "fvc2002-db1", "fvc2004-db2", "fvc2004-db3")


class Impression(NamedTuple):
    finger: str
    name: str
    print: Print
    template: Template


def read_set(data: Path, name: str, fingers: int | None = None) -> list[Impression]:
    """A flat set, or one of SD4's, in the order of the files' names; or its first `fingers`."""
    files = map(Path, find_files(data / "flat" / name if name in FLATS else data / name))
    named = {f: f.stem.rpartition("_")[0] if name in FLATS else f.stem[1:] for f in files}
    wanted, impressions = sorted(set(named.values()))[:fingers], []
    for file, finger in named.items():
        if finger not in wanted:
            continue
        print_ = read_prints(file)[0]
        impressions.append(Impression(f"{name} {finger}", file.stem, print_, template_of(print_)))
    return impressions
