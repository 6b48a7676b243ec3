"""Verdicts, labels and traces in the words of a report."""

from collections.abc import Iterable

from fingerclass_gui.domain.fbi import side_of_print
from fingerclass_gui.domain.fbi_words import ridges
from fingerclass_gui.domain.labels import ARCHES, Label, Role, in_words
from fingerclass_gui.domain.points import Mark
from fingerclass_gui.domain.prints import Source
from fingerclass_gui.domain.rules import with_unit
from fingerclass_gui.domain.trace import DECISION, MODEL, Step
from fingerclass_gui.domain.verdict import Verdict, percent, sufficiency

_ROLES = {Role.EXAMINER: "examiner", Role.ADJUDICATOR: "adjudicator", Role.IMPORT: "imported"}


def moment(at: str) -> str:
    """An ISO 8601 time, to the second."""
    return at[:19].replace("T", " ")


def verdict_facts(verdict: Verdict, source: Source) -> list[tuple[str, str]]:
    details, side = verdict.details, side_of_print(verdict.pattern, source)
    terms = [
        side and f"{side.capitalize()} loop",
        details.subclass and f"{details.subclass.words} ({details.subclass})",
        details.tracing and details.tracing.words,
        details.count and f"Ridge count {details.ridge_count}",
    ]
    doubts = [
        verdict.reason,
        *verdict.doubts,
        *details.doubts,
        details.count and details.count.doubt,
    ]
    review = "needs review" if verdict.needs_review else "not flagged for review"
    sure = "Not estimated" if verdict.confidence is None else percent(verdict.confidence)
    return [
        ("FBI terms", " ".join([*(f"{term}." for term in terms if term), *details.untold])),
        ("Reference class", verdict.reference.words if verdict.reference else ""),
        ("Confidence", f"{sure}; {review}"),
        ("Doubts", " ".join(dict.fromkeys(doubt for doubt in doubts if doubt))),
    ]


def answer_words(label: Label) -> str:
    answer = label.answer
    stated = {level: v for level, v in answer.details.items() if level.applies_to(answer.class_)}
    parts = [in_words(answer.class_)]
    for level, value in stated.items():
        if value is None:
            parts.append(f"{level.words} can’t be told")
        elif value not in ARCHES.values():
            parts.append(ridges(value) if isinstance(value, int) else value.words.lower())
    parts += [f"reference {in_words(answer.reference)}"] * bool(answer.reference)
    return "; ".join(parts) + f" ({label.reason})" * bool(label.reason)


def mark_words(marks: Iterable[Mark]) -> str:
    return ", ".join(f"{mark.kind} ({mark.x:.0f}, {mark.y:.0f})" for mark in marks)


def label_row(label: Label, set_aside: str = "") -> list[str]:
    role = label.rater.role
    if role is Role.IMPORT:
        how = ""
    elif role is Role.ADJUDICATOR:
        how = ", saw the opinions and the verdict" if label.assisted else ", saw the opinions"
    else:
        how = ", assisted" if label.assisted else ", blind"
    how += ", saw beyond the ridge area" * label.uncovered
    answer = answer_words(label) + f"\nNote: {label.note}" * bool(label.note)
    if set_aside:
        answer += f"\nSet aside: {set_aside}."
    elif label.marks:
        answer += f"\nMarked on the unturned print: {mark_words(label.marks)}"
    return [label.rater.name, _ROLES[role].capitalize() + how, moment(label.at), answer]


def trace_row(number: int, step: Step) -> list[str]:
    """The question, the value measured, the outcome and the margin."""
    question = step.question + f" (Algorithm {step.algorithm})" * bool(step.algorithm)
    if step.rule == DECISION:
        return [str(number), question, "", step.outcome, ""]
    if step.rule == MODEL:
        shares = (f"{p.words.lower()} {percent(s)}" for p, s in (step.probabilities or {}).items())
        outcome = f"{step.outcome}, {sufficiency(step)} ({', '.join(shares)})"
        return [str(number), question, percent(step.value), outcome, ""]
    value, margin = (
        "" if n is None else with_unit(round(n, 3), step.unit, ".4g")
        for n in (step.value, step.margin)
    )
    return [str(number), question, value, step.outcome, margin]
