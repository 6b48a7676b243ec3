"""Taking the labels of a returned blind package into the case that it was made from."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path

from fingerclass_gui.casework.blinding import examiners, same_name
from fingerclass_gui.casework.carrying import carry_change
from fingerclass_gui.casework.loading import image_size
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Rater, Role
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Case, Change


@dataclass(frozen=True)
class MergeReport:
    """Counts of labels. `foreign` are on prints that were added to the package after it was made.

    `kept` are blind labels that the package withdraws, but too late: their examiner may since have
    seen how they compare.
    """

    new: int
    assisted: int = 0
    foreign: int = 0
    kept: int = 0

    def __str__(self) -> str:
        lines = [f"New labels: {self.new:,}."]
        if self.assisted:
            lines.append(
                f"Recorded as assisted, because their examiner could have seen an answer in this "
                f"case: {self.assisted:,}."
            )
        if self.kept:
            lines.append(
                f"Blind labels kept, though withdrawn after an answer could be seen: {self.kept:,}."
            )
        if self.foreign:
            lines.append(
                f"Labels left in the package, on prints that did not come from this case: "
                f"{self.foreign:,}."
            )
        return "\n".join(lines)


def merge_package(case: Case, path: str | os.PathLike[str]) -> int:
    """Take in a package's labels, and return how many were new. Merging twice adds nothing."""
    changes, report = plan_merge(case, path)
    case.record_all(changes)
    return report.new


def plan_merge(case: Case, path: str | os.PathLike[str]) -> tuple[list[Change], MergeReport]:
    """The entries of that merge, and what they come to. It only reads the case."""
    with Case(path, writable=False) as package:
        origin = package.state.package
        if origin is None or origin not in case.state.packages:
            raise CaseError(
                f"{Path(path).name} is not a blind package that was made from this case."
            )
        given, withdrawn = [*package.state.labels.given.values()], {*package.state.labels.withdrawn}
        notes = [(e.hash, json.loads(e.body)) for e in package.history() if e.kind == "note"]
    state, known, changes = case.state, examiners(case), []
    sent = dict(enumerate(state.packages[origin], 1))
    unknown = [
        label
        for label in given
        if label.rater.role is Role.EXAMINER and label.id not in state.labels.given
    ]
    new, standing = [label for label in unknown if label.print_id in sent], []
    for label in new:
        rater = Rater(Role.EXAMINER, same_name(label.rater.name, known))
        print_, packed = state.every_print[sent[label.print_id]], state.packed[origin]
        region = packed[label.print_id - 1]
        assisted = label.assisted or state.could_have_seen_answer(rater, print_.id)
        here = replace(label, print_id=print_.id, rater=rater, assisted=assisted)
        made = {"package": origin, "region": bodies.from_region(region)}
        changes.append(Change("label", bodies.from_label(here) | made))
        if (now := print_.cut.region) != region:
            size = image_size(case, print_)
            changes.append(carry_change(label.id, label.marks, region, now, size))
        if label.id in withdrawn:
            changes.append(Change("withdraw", {"id": label.id}))
        else:
            standing.append(here)
    kept = 0
    for label_id in sorted(withdrawn):
        if label_id in state.labels.given and label_id not in state.labels.withdrawn:
            if state.may_withdraw(state.labels.given[label_id]):
                changes.append(Change("withdraw", {"id": label_id}))
            else:
                kept += 1
    for source, note in notes:
        if note["print"] in sent and source not in state.merged_notes:
            whose = {"examiner": same_name(note["examiner"], known), "print": sent[note["print"]]}
            changes.append(Change("note", note | whose | {"source": source}))
    foreign = sum(label.print_id not in sent and label.id not in withdrawn for label in unknown)
    assisted_count = sum(label.assisted for label in standing)
    return changes, MergeReport(len(standing), assisted_count, foreign, kept)
