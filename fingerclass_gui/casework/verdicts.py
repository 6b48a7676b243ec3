"""Classifying the prints of a case, and keeping the verdicts in it."""

import json
from collections.abc import Iterable

from fingerclass_gui import __version__
from fingerclass_gui.batch.job import classify, decode_prints
from fingerclass_gui.domain.cases import Brief, CasePrint
from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result, Verdict
from fingerclass_gui.formats.records import to_record
from fingerclass_gui.store import bodies
from fingerclass_gui.store.case import Case, Change


def load_print(case: Case, print_: CasePrint, ppi: float | None = None) -> Print:
    """A print from the case's own copy of its original. Safe on any thread."""
    return decode_prints(case.blob(print_.sha256), print_.files[0], ppi)[print_.index]


def result_of(print_: Print, settings: Settings) -> Result:
    return Result(print_.file, print_.source, classify(print_, settings))


def brief_of(verdict: Verdict) -> Brief:
    dx = next((step.value for step in verdict.trace if step.rule == "dx_upper"), None)
    if_loop = None
    if dx is not None:
        core, delta = verdict.cores[0], verdict.deltas[0]
        if slope := (core.y - delta.y) * (delta.x - core.x):
            if_loop = Secondary.LL_1 if slope < 0 else Secondary.RL_1
    doubt = verdict.reference, verdict.confidence, verdict.needs_review
    return Brief(verdict.secondary, *doubt, verdict.probabilities, dx_mm=dx, if_loop=if_loop)


def verdict_change(print_id: int, result: Result, settings: Settings) -> Change:
    """The entry that keeps a verdict, with its whole record and what made it."""
    assert result.verdict
    body = {"print": print_id, "version": __version__, "settings": bodies.from_settings(settings)}
    brief = bodies.from_brief(brief_of(result.verdict))
    return Change("verdict", body | brief, json.dumps(to_record(result)).encode())


def unclassified(case: Case, settings: Settings) -> list[CasePrint]:
    """The prints that lack a verdict by these settings. A blind package is never classified."""
    briefs = case.briefs(settings)
    prints = () if case.state.package else case.state.prints.values()
    return [print_ for print_ in prints if print_.id not in briefs]


def classify_case(
    case: Case, settings: Settings, prints: Iterable[CasePrint] | None = None
) -> None:
    """Give every print a verdict by these settings, unless it has one."""
    for print_ in unclassified(case, settings) if prints is None else prints:
        result = result_of(load_print(case, print_, settings.ppi), settings)
        case.record_all([verdict_change(print_.id, result, settings)])
