"""Changing how prints are cut from their images: boxes, mirror, inversion and scale."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fingerclass_gui.casework.carrying import carried_edit, carry_change, same_finger
from fingerclass_gui.casework.loading import image_size
from fingerclass_gui.casework.subjects import Conditions, carried_conditions, condition_changes
from fingerclass_gui.domain.cases import UNEDITED, UNFILED, CasePrint, Cut, Edit, Filing
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.prints import PpiSource
from fingerclass_gui.domain.regions import Region
from fingerclass_gui.domain.scale import checked_ppi
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Case, Change


@dataclass(frozen=True)
class Standing:
    """All of a print that a new cut changes. It is not `listed` once its box is removed."""

    cut: Cut
    edit: Edit = UNEDITED
    listed: bool = True
    filing: Filing = UNFILED


def standing(case: Case, number: int) -> Standing:
    state = case.state
    print_, edit = state.every_print[number], state.edits.get(number, UNEDITED)
    return Standing(print_.cut, edit, number in state.prints, print_.filing)


def with_region(case: Case, number: int, region: Region) -> Standing:
    """A print as it would stand in another region.

    What a person set goes once the box is on another finger than the one that it was set on,
    however many steps that took. The subject is then that of the image's other prints.
    """
    print_, now = case.state.every_print[number], standing(case, number)
    size, old, filing = image_size(case, print_), now.cut.region, now.filing
    if region == old:
        return replace(now, listed=True)

    def found_at(place: Region) -> int | None:
        return print_.first.position if same_finger(print_.first.region, place, size) else None

    position = found_at(region)
    if filing.finger_set_on or filing.plain is not None or now.cut.position != found_at(old):
        if same_finger(set_on := filing.finger_set_on or old, region, size):
            position, filing = now.cut.position, replace(filing, finger_set_on=set_on)
        else:
            filing = replace(filing, plain=None, finger_set_on=None)
    if filing.subject:
        if same_finger(set_on := filing.subject_set_on or old, region, size):
            filing = replace(filing, subject_set_on=set_on)
        else:
            others = {one.filing.subject for one in same_image(case, print_) if one.id != number}
            subject = others.pop() if len(others) == 1 else None
            filing = replace(filing, subject=subject, subject_set_on=None)
    cut = replace(now.cut, region=region, position=position)
    return Standing(cut, carried_edit(now.edit, old, region, size), filing=filing)


def with_finger(case: Case, number: int, position: int | None, filing: Filing) -> Standing:
    now = standing(case, number)
    return replace(now, cut=replace(now.cut, position=position), filing=filing)


def with_subject(case: Case, number: int, name: str | None) -> Standing:
    now = standing(case, number)
    return replace(now, filing=replace(now.filing, subject=name, subject_set_on=None))


def with_ppi(case: Case, number: int, ppi: float) -> Standing:
    now = standing(case, number)
    return replace(now, cut=replace(now.cut, ppi=checked_ppi(ppi), ppi_source=PpiSource.USER))


def as_added(case: Case, number: int) -> Standing:
    first = case.state.every_print[number].first
    moved = with_region(case, number, first.region)
    return replace(moved, cut=replace(first, position=moved.cut.position))


def same_image(case: Case, print_: CasePrint) -> list[CasePrint]:
    """The listed prints that are cut from the same image as this one, itself among them."""
    state = case.state
    listed = (state.prints[n] for n in state.originals[print_.sha256] if n in state.prints)
    return [one for one in listed if one.cut.region.record == print_.cut.region.record]


def conditions_with(case: Case, wanted: Mapping[int, Standing]) -> Conditions:
    """The missing and scarred marks that follow a subject whom these standings rename."""
    return carried_conditions(case, {n: new.filing.subject for n, new in wanted.items()})


def recut(
    case: Case,
    action: str,
    wanted: Mapping[int, Standing],
    beside: int | None = None,
    conditions: Conditions | None = None,
) -> None:
    """Record new standings, all or none. A number that is new is a box `beside` that print.

    An undo gives the `conditions` to go back to, in place of `conditions_with`.
    """
    state, changes = case.state, []
    if state.package:
        raise CaseError("The prints of a blind package cannot be changed.")
    for number, new in sorted(wanted.items()):
        body = {"print": number, "action": action, "cut": bodies.from_cut(new.cut)}
        changes += _inherited_looks(case, number, beside or number, new.cut.region)
        if number not in state.every_print:
            changes.append(Change("box", {**body, "beside": beside}))
            changes += _filed(number, action, UNFILED, new.filing)
            continue
        old = standing(case, number)
        if (old.cut, old.listed) != (new.cut, new.listed):
            changes.append(Change("cut", {**body, "listed": new.listed}))
        changes += _filed(number, action, old.filing, new.filing)
        if (old.edit, old.edit.made_on) != (new.edit, new.edit.made_on):
            edit = bodies.from_edit(new.edit)
            changes.append(Change("edit", {"print": number, "action": action, **edit}))
        if old.cut.region != new.cut.region:
            size = image_size(case, state.every_print[number])
            for label_id, (given_on, marks) in state.labels.origins.get(number, {}).items():
                if label_id not in state.labels.withdrawn:
                    changes.append(carry_change(label_id, marks, given_on, new.cut.region, size))
    conditions = conditions_with(case, wanted) if conditions is None else conditions
    case.record_all(changes + condition_changes(case, conditions, action))


def _filed(number: int, action: str, old: Filing, new: Filing) -> list[Change]:
    body = {"print": number, "action": action, **bodies.from_filing(new)}
    return [Change("filing", body)] * (old != new)


def _inherited_looks(case: Case, number: int, beside: int, region: Region) -> list[Change]:
    """Whoever saw a finger's verdict has seen it, whichever box the finger is in now."""
    state = case.state
    print_ = state.every_print.get(number) or state.every_print[beside]
    others = (state.every_print[n] for n in state.originals[print_.sha256] if n != number)
    same = {
        other.id
        for other in others
        if other.cut.region.record == region.record
        and same_finger(other.cut.region, region, image_size(case, print_))
    }
    return [
        Change("see", {"examiner": name, "print": number, "what": "verdict"})
        for name, seen in state.seen.items()
        if seen & same and number not in seen
    ]
