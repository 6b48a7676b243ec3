"""Classifying the prints of a case, and keeping the verdicts in it."""

import json
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from fingerclass_gui.batch.job import classify
from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.domain.cases import UNEDITED, Brief, CasePrint, Cut, Edit
from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result, Verdict
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.decision import decide
from fingerclass_gui.formats.pictures import encode
from fingerclass_gui.formats.records import to_record
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Case, Change, made_by

THUMBNAIL = 96  # px: twice the size shown, for dense screens


def result_of(print_: Print, settings: Settings) -> Result:
    """The verdict at the print's own scale, which has taken the case's override into account."""
    return Result(print_.file, print_.source, classify(print_, replace(settings, ppi=None)))


def verdict_on(analysis: Analysis, settings: Settings, edit: Edit = UNEDITED) -> Verdict:
    """The verdict on a print as corrected."""
    marks, turn, crossings = edit.marks, edit.turn, edit.crossings
    return decide(analysis, settings, marks=marks, turn=turn, crossings=crossings, line=edit.line)


def thumbnail_of(print_: Print) -> bytes:
    shrink = THUMBNAIL / max(print_.width, print_.height)
    size = max(1, round(print_.width * shrink)), max(1, round(print_.height * shrink))
    small = cv2.resize(print_.pixels, size, interpolation=cv2.INTER_AREA)
    return encode(np.asarray(small, np.uint8), "JPEG", quality=80)


def brief_of(verdict: Verdict) -> Brief:
    dx = next((step.value for step in verdict.trace if step.rule == "dx_upper"), None)
    if_loop = None
    if dx is not None:
        core, delta = verdict.cores[0], verdict.deltas[0]
        if slope := (core.y - delta.y) * (delta.x - core.x):
            if_loop = Secondary.LL_1 if slope < 0 else Secondary.RL_1
    doubt = verdict.reference, verdict.confidence, verdict.needs_review
    fbi = verdict.details.subclass, verdict.details.ridge_count, verdict.details.tracing
    return Brief(verdict.secondary, *doubt, verdict.probabilities, dx, if_loop, *fbi)


def verdict_change(print_id: int, cut: Cut, result: Result, settings: Settings) -> Change:
    """The entry that keeps a verdict, with its whole record and what made it."""
    assert result.verdict
    brief = bodies.from_brief(brief_of(result.verdict))
    body = {"print": print_id, **made_by(settings), "cut": bodies.from_cut(cut), **brief}
    return Change("verdict", body, json.dumps(to_record(result)).encode())


def keep_verdict(
    case: Case, print_: CasePrint, result: Result, thumbnail: bytes, settings: Settings
) -> None:
    """Record what the case lacks of these, unless the print has been cut anew meanwhile."""
    state, changes = case.state, []
    if state.every_print[print_.id].cut != print_.cut:
        return
    if print_.id not in state.thumbnails:
        changes.append(Change("thumbnail", {"print": print_.id}, thumbnail))
    if print_.id not in case.briefs(settings):
        changes.append(verdict_change(print_.id, print_.cut, result, settings))
    case.record_all(changes)


def unclassified(case: Case, settings: Settings) -> list[int]:
    """The prints that lack a verdict by these settings. A blind package is never classified."""
    state = case.state
    lacking = state.prints.numbers.mask(state.size) & ~case.briefs(settings).numbers.mask(
        state.size
    )
    return [] if state.package else np.flatnonzero(lacking).tolist()


def classify_case(
    case: Case, settings: Settings, prints: Iterable[CasePrint] | None = None
) -> None:
    """Give every print a verdict by these settings, unless it has one."""
    if prints is None:
        prints = (case.state.every_print[number] for number in unclassified(case, settings))
    for print_ in prints:
        loaded = load_print(case, print_, settings.ppi)
        keep_verdict(case, print_, result_of(loaded, settings), thumbnail_of(loaded), settings)
