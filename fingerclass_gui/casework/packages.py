"""Blind packages: a case of nameless ridge areas for another computer, and its labels' return."""

import json
import os
import random
import tempfile
import uuid
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from fingerclass_gui.casework.blinding import examiners, same_name
from fingerclass_gui.casework.carrying import carry_change
from fingerclass_gui.casework.loading import image_size, load_print
from fingerclass_gui.casework.progress import Progress, unwatched
from fingerclass_gui.domain.cases import Cut
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Rater, Role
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


def merge_package(case: Case, path: str | os.PathLike[str]) -> int:
    """Take in a package's labels, and return how many were new. Merging twice adds nothing."""
    changes, count = plan_merge(case, path)
    case.record_all(changes)
    return count


def plan_merge(case: Case, path: str | os.PathLike[str]) -> tuple[list[Change], int]:
    """The entries of that merge, and how many are new labels. It only reads the case."""
    with Case(path, writable=False) as package:
        origin, notes = package.state.package, dict(package.state.notes)
        theirs, withdrawn = (
            [*package.state.labels.given.values()],
            {*package.state.labels.withdrawn},
        )
    if origin is None or origin not in case.state.packages:
        raise CaseError(f"{Path(path).name} is not a blind package that was made from this case.")
    ours, ids, changes = case.state.labels, case.state.packages[origin], []
    known, first_seen = examiners(case), _first_seen(case)
    new = [label for label in theirs if label.id not in ours.given]
    new = [label for label in new if label.rater.role is Role.EXAMINER]
    for label in new:
        name, print_id = same_name(label.rater.name, known), ids[label.print_id - 1]
        swayed = first_seen.get((name, print_id), label.at) < label.at
        rater, assisted = Rater(Role.EXAMINER, name), label.assisted or swayed
        here = replace(label, print_id=print_id, rater=rater, assisted=assisted)
        packed, print_ = (
            case.state.packed[origin][label.print_id - 1],
            case.state.every_print[print_id],
        )
        made = {"package": origin, "region": bodies.from_region(packed)}
        changes.append(Change("label", bodies.from_label(here) | made))
        if (now := print_.cut.region) != packed:
            changes.append(
                carry_change(label.id, label.marks, packed, now, image_size(case, print_))
            )
    taken = {label.id for label in new} | {n for n in withdrawn if n in ours.given}
    changes += [Change("withdraw", {"id": n}) for n in withdrawn & taken if n not in ours.withdrawn]
    for (author, number), text in notes.items():
        name, print_id = same_name(author, known), ids[number - 1]
        if (name, print_id) not in case.state.notes:
            changes.append(Change("note", {"examiner": name, "print": print_id, "text": text}))
    return changes, sum(label.id not in withdrawn for label in new)


def _first_seen(case: Case) -> dict[tuple[str, int], str]:
    """When each examiner first saw each verdict here. Nameless looks count for whoever has them."""
    looks = [(json.loads(e.body), e.at) for e in case.history() if e.kind == "see"]
    return {
        (name, body["print"]): at
        for body, at in reversed(looks)
        for name, seen in case.state.seen.items()
        if body["examiner"] in (name, "") and body["print"] in seen
    }
