"""Starting, finding and ending labelling sessions."""

import random
from collections.abc import Iterable

from fingerclass_gui.casework.blinding import hidden, identify, undecided, waiting
from fingerclass_gui.casework.findings import brief_in_force
from fingerclass_gui.casework.opinions import conflicts
from fingerclass_gui.domain.cases import Mode, Session
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Level
from fingerclass_gui.store.case import Case


def unfinished(case: Case) -> list[Session]:
    """The sessions that can be resumed, the latest first."""
    sessions = reversed(list(case.state.sessions.values()))
    return [s for s in sessions if s.id not in case.state.ended and waiting(case, s).any()]


def start_session(
    case: Case,
    examiner: str,
    level: Level = Level.PATTERN,
    mode: Mode = Mode.BLIND,
    prints: Iterable[int] | None = None,
) -> Session:
    """A session on those of `prints`, by default all, that the examiner has yet to label.

    An unfinished one with just that work left is returned instead of a new one.
    """
    level, mode = Level(level), Mode(mode)
    if level in (Level.RIDGE_COUNT, Level.TRACING):
        level = Level.FBI  # either needs the pattern, and a print has only one of the two
    if case.state.package and mode is not Mode.BLIND:
        raise CaseError("A blind package can only be labelled blind.")
    examiner = identify(case, examiner)
    pool = set(case.state.prints).intersection(case.state.prints if prints is None else prints)
    if mode is Mode.ADJUDICATION:
        pool &= set(conflicts(case, level)).difference(hidden(case))
    number = len(case.state.sessions) + 1
    order = undecided(case, Session(number, examiner, level, mode, tuple(pool)))
    if not order:
        raise CaseError(_nothing_to_do(examiner, level, mode, any_prints=bool(pool)))
    for earlier in unfinished(case):
        alike = (earlier.examiner, earlier.level, earlier.mode) == (examiner, level, mode)
        if alike and set(undecided(case, earlier)) == set(order):
            return earlier
    random.shuffle(order)
    if mode is Mode.ASSISTED:
        order = _doubtful_first(case, order)
    case.record("session", id=number, examiner=examiner, level=level, mode=mode, prints=order)
    return case.state.sessions[number]


def end_session(case: Case, session: Session) -> None:
    """Give a session up. Its labels stay, and its other prints are no longer hidden."""
    case.record("end", session=session.id)


def _doubtful_first(case: Case, prints: list[int]) -> list[int]:
    """The prints that need review and then the rest, each from the least confident up."""
    state = case.state
    briefs = case.briefs(state.settings).summaries(state.size)
    sure = (briefs["class"] > 0) & ~briefs["needs_review"]
    keys = list(zip(sure.tolist(), briefs["confidence"].tolist(), strict=True))
    edited = state.edits.summaries(state.size)["edited"].tolist()
    for number in prints:
        if edited[number] and (brief := brief_in_force(case, number)):
            # A verdict on an examiner's points has no confidence, and comes last among its like.
            keys[number] = not brief.needs_review, brief.confidence or float(bool(brief.secondary))
    return sorted(prints, key=keys.__getitem__)


def _nothing_to_do(examiner: str, level: Level, mode: Mode, *, any_prints: bool) -> str:
    if mode is Mode.ADJUDICATION:
        return f"There is no conflict at the {level.words} level that {examiner} may see yet."
    if any_prints:
        return f"{examiner} has labelled all of these prints at the {level.words} level."
    return "There are no prints to label. Add some first."
