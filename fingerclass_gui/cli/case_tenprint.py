"""`fingerclass case tenprint`: each subject's fingers and codes, as a table or as JSON lines."""

import json
import sys
from argparse import Namespace
from typing import Any

from fingerclass_gui.casework.blinding import review_output, same_name
from fingerclass_gui.casework.tenprints import subjects_in_sight, tenprint_of
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.fingers import Finger
from fingerclass_gui.domain.positions import finger_words
from fingerclass_gui.domain.tenprint import Tenprint, basis_words, class_words
from fingerclass_gui.store.case import Case

NONE = "no subject is in sight: add a card, or set prints’ fingers and subject in the window"


def tenprint(arguments: Namespace) -> int:
    with Case(arguments.case, writable=False) as case:
        found = subjects_in_sight(case)
        if arguments.subject:
            name = same_name(arguments.subject, [one.name for one in found])
            if not (found := [one for one in found if one.name == name]):
                raise CaseError(f"{case.path.name} shows no subject called “{name}”.")
        if not found:
            print(f"fingerclass: {NONE}", file=sys.stderr)
        else:
            review_output(case)
        for number, subject in enumerate(found):
            card = tenprint_of(case, subject)
            as_json = arguments.format == "jsonl"
            print(json.dumps(_record(card)) if as_json else "\n" * bool(number) + _table(card))
    return 0


def _table(card: Tenprint) -> str:
    lines = [card.subject, f"NCIC FPC       {card.ncic}"]
    lines += [f"  also search  {code}  {words}" for code, words in card.ncic_references]
    lines.append(f"Henry primary  {card.henry}")
    lines += [f"  also search  {', '.join(card.henry_references)}"] * bool(card.henry_references)
    width = max(len(class_words(finger)) for finger in card.fingers)
    for finger, code in zip(card.fingers, card.codes, strict=True):
        place = f"{finger.number:2} {finger_words(finger.number):12}"
        lines.append(f"{place}  {code}  {class_words(finger):{width}}  {basis_words(finger)}")
    lines += [f"Warning: {one.text}" for one in card.warnings]
    lines += [f"Unsure: {one.text}" for one in card.unsure]
    lines += [f"? {one.text}" for one in card.untold]
    return "\n".join(line.rstrip() for line in lines)


def _record(card: Tenprint) -> dict[str, Any]:
    return {
        "subject": card.subject,
        "ncic": card.ncic,
        "ncic_references": [code for code, _ in card.ncic_references],
        "henry": card.henry,
        "henry_references": card.henry_references,
        "fingers": list(map(_finger, card.fingers, card.codes)),
        "warnings": [one.text for one in card.warnings],
        "unsure": [one.text for one in card.unsure],
        "untold": [one.text for one in card.untold],
    }


def _finger(finger: Finger, code: str) -> dict[str, Any]:
    used = finger.used
    keys = "pattern", "reference", "subclass", "ridge_count", "tracing", "plain", "basis", "by"
    return {
        "finger": finger.number,
        "code": code,
        "condition": finger.condition,
        "hidden": finger.hidden,
        "print": used and used.name,
        **{key: used and getattr(used, key) for key in (*keys, "needs_review")},
        "side": used and finger.side(used),
    }
