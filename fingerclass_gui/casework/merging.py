"""Taking the labels of a returned blind package into the case that it was made from."""

import json
import os
from dataclasses import replace
from pathlib import Path

from fingerclass_gui.casework.blinding import examiners, same_name
from fingerclass_gui.casework.carrying import carry_change
from fingerclass_gui.casework.loading import image_size
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Rater, Role
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Case, Change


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
