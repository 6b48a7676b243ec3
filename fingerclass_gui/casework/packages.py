"""Blind packages: a case of nameless ridge areas for another computer."""

import os
import random
import tempfile
import uuid
from collections.abc import Callable
from pathlib import Path

from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.casework.progress import Progress, unwatched
from fingerclass_gui.domain.cases import Cut
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.prints import PpiSource
from fingerclass_gui.domain.regions import Region
from fingerclass_gui.engine.ridge_area import ridge_area
from fingerclass_gui.formats.pictures import encode
from fingerclass_gui.store import bodies, database
from fingerclass_gui.store.case import Case, Change
from fingerclass_gui.store.failures import explained


def export_package(case: Case, path: str | os.PathLike[str], progress: Progress = unwatched) -> int:
    """Write a package of every print, and return how many. Only `case` knows which is which."""
    return plan_package(case, Path(path))(progress)


def plan_package(case: Case, path: Path) -> Callable[[Progress], int]:
    """Record a package in the case, and return the work of writing it, which any thread may do."""
    prints, package_id = list(case.state.prints.values()), uuid.uuid4().hex
    if case.state.package:
        raise CaseError("This is a blind package already. Send the file itself.")
    database.require_free(path)
    random.shuffle(prints)
    case.record("package", id=package_id, prints=[print_.id for print_ in prints])
    ppi = case.state.settings.ppi

    def write(progress: Progress) -> int:
        with explained(path), tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
            with Case.create(draft := Path(scratch) / path.name, package=package_id) as package:
                for number, stored in enumerate(prints, 1):
                    print_ = load_print(case, stored, ppi)
                    area, dpi = ridge_area(print_), (print_.ppi, print_.ppi)
                    # A mirrored print travels unmirrored, with a cut that says what it is.
                    region = Region(mirrored=print_.region.mirrored)
                    area = area[:, ::-1].copy() if region.mirrored else area
                    parts = [bodies.from_part(Cut(region, print_.ppi, PpiSource.FILE))]
                    body = {"file": f"Print {number}", "prints": [number], "parts": parts}
                    picture = encode(area, "PNG", dpi=dpi, compress_level=3)
                    # Bytes after a PNG's end are ignored, and keep two like pictures apart.
                    package.record_all([Change("add", body, picture + number.to_bytes(4))])
                    progress(number, len(prints))
            database.require_free(path)
            draft.rename(path)
        return len(prints)

    return write
