"""The verdict in force on a print, with its corrections. A case stores only the machine's."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.casework.verdicts import brief_of, verdict_on
from fingerclass_gui.domain.cases import UNEDITED, Brief, CasePrint, Cut, Edit
from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.fbi import side_of_print
from fingerclass_gui.domain.positions import finger_of
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.store.case import Case, made_by
from fingerclass_gui.store.state import recipe


@dataclass(frozen=True)
class Finding:
    """`doubts` are those on its subclass, count and tracing.

    `maybe_mirrored`: the print's finger is known, but its file suggests a mirror image.
    """

    brief: Brief
    doubts: tuple[str, ...] = ()
    corrected: bool = False
    maybe_mirrored: bool = False


_Recipe = tuple[Cut, Edit, Settings]
_made: WeakKeyDictionary[Case, dict[int, tuple[_Recipe, Finding]]] = WeakKeyDictionary()


def finding(case: Case, print_: CasePrint) -> Finding:
    """It is at hand once `work_for` has nothing more to do. Otherwise that work is done now."""
    return _at_hand(case, print_) or _work(case, print_)()


def brief_in_force(case: Case, print_id: int) -> Brief | None:
    """The verdict as it now stands, or None for an uncorrected print that has yet to get one."""
    if case.state.edits.get(print_id, UNEDITED) != UNEDITED:
        return finding(case, case.state.every_print[print_id]).brief
    brief: Brief | None = case.briefs(case.state.settings).get(print_id)
    return brief


def work_for(case: Case, print_: CasePrint) -> Callable[[], Finding] | None:
    """The slow part of `finding`, if any is left. Any thread may do it."""
    return None if _at_hand(case, print_) else _work(case, print_)


def _recipe(case: Case, print_: CasePrint) -> _Recipe:
    return print_.cut, case.state.edits.get(print_.id, UNEDITED), case.state.settings


def _stored(case: Case, print_: CasePrint) -> Finding | None:
    cut, edit, settings = _recipe(case, print_)
    if edit != UNEDITED or not (brief := case.briefs(settings).get(print_.id)):
        return None
    made = case.state.verdicts[recipe(made_by(settings))]
    record = json.loads(case.blob(made[print_.id][cut][1]))
    return Finding(brief, tuple(record["detail_doubts"]))


def _at_hand(case: Case, print_: CasePrint) -> Finding | None:
    inputs, made = _made.get(case.original, {}).get(print_.id, (None, None))
    if inputs == _recipe(case, print_):
        return made
    stored = _stored(case, print_)
    # A file that suggests a mirror image makes its verdict need review.
    return stored if stored and not stored.brief.needs_review else None


def _work(case: Case, print_: CasePrint) -> Callable[[], Finding]:
    _made.setdefault(case.original, {})
    return partial(_make, case, print_, _recipe(case, print_), _stored(case, print_))


def _make(case: Case, print_: CasePrint, inputs: _Recipe, made: Finding | None) -> Finding:
    _, edit, settings = inputs
    try:
        loaded = load_print(case, print_, settings.ppi)
        if not made:
            verdict = verdict_on(analyse(loaded), settings, edit)
            made = Finding(brief_of(verdict), verdict.details.doubts, corrected=edit != UNEDITED)
        has_side = side_of_print(Pattern.RIGHT_LOOP, loaded.source) is not None
        made = replace(made, maybe_mirrored=bool(finger_of(loaded.position)) and not has_side)
    except UnreadableError:
        made = Finding(Brief(None))
    _made[case.original][print_.id] = inputs, made
    return made
