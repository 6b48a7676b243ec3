"""Reading one row, whose cells are known by their columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from fingerclass_gui.domain.label_rows import LabelRow, Problem
from fingerclass_gui.domain.labels import (
    CLASS_LEVELS,
    DETAILS,
    Answer,
    Class,
    Detail,
    Level,
    in_words,
    level_of,
)
from fingerclass_gui.formats.labels.answers import finest
from fingerclass_gui.formats.labels.columns import CLASS_COLUMNS
from fingerclass_gui.formats.labels.details import implied, read_detail
from fingerclass_gui.formats.labels.names import BLANK, BY_HAND, WHORL_TYPES, is_class, key
from fingerclass_gui.formats.labels.vocabulary import RowError, Vocabulary

Record = Mapping[str, str]


class RowReader:
    """It is given every row first, since a name can depend on the rest of its column."""

    def __init__(self, records: Sequence[Record]) -> None:
        used = {
            column: cells
            for column in CLASS_COLUMNS
            if (cells := {record.get(column, "") for record in records} - {""})
        }
        if len(used) > 1 and not any(map(is_class, used.get("class", ()))):
            used.pop("class", None)  # a "label" or "type" of something else
        self._columns = {name: Vocabulary(used[name], CLASS_COLUMNS[name]) for name in used}
        named = {record.get(Level.SUBCLASS, "") for record in records}
        by_hand = any(key(name) in BY_HAND for name in named)
        self._subclasses = Vocabulary(named, Level.BASIC if by_hand else None)
        references = {record.get("reference", "") for record in records}
        self._references = {
            name: Vocabulary(used[name] | references, CLASS_COLUMNS[name]) for name in used
        }

    def read(self, where: str, record: Record) -> LabelRow | Problem:
        try:
            if not (file := record.get("file")):
                raise RowError("It names no file.")
            if key(record.get("set_aside", "")) == "true":
                raise RowError("It is marked as set aside, for another label of the same print.")
            if key(record.get("recut", "")) == "true":
                raise RowError("Its print was mirrored or boxed anew, and is not the file's own.")
            index, finger = index_of(cell_of(record, "index")), cell_of(record, "finger")
            assisted = key(record.get("assisted", "")) == "true"
            stated = self._answer(record)
            answer, unread = self._detailed(stated, record)
            return LabelRow(
                where, file, index, answer, finger or None, assisted, stated is None, unread
            )
        except RowError as error:
            return Problem(where, str(error))

    def _answer(self, record: Record) -> Answer | None:
        """The class, if a cell names one."""
        given = {
            column: vocabulary.answer(text)
            for column, vocabulary in self._columns.items()
            if (text := cell_of(record, column))
        }
        if key(status := record.get("status", "")) in ("unclassifiable", "error"):
            if any(answer.class_ for answer in given.values()):
                raise RowError(f'It has a class, though its status is "{status}".')
            return Answer(Level.SECONDARY, None)
        if not given:
            return None
        best = finest(list(given.values()))
        column = next(column for column, answer in given.items() if answer is best)
        return Answer(best.level, best.class_, self._reference(record, column))

    def _detailed(self, answer: Answer | None, record: Record) -> tuple[Answer, tuple[str, ...]]:
        """A detail that cannot be used costs the row only that detail, and a sentence says why."""
        details: dict[Level, Detail] = {}
        if key(record.get("status", "")) == "classified":  # classify's empty cell is an answer
            details = {level: None for level in DETAILS if level in record}
        for column in self._columns:
            if subclass := WHORL_TYPES.get(key(record.get(column, ""))):
                details[Level.SUBCLASS] = subclass
        unread = []
        for level in DETAILS:
            if text := cell_of(record, level):
                try:
                    details[level] = read_detail(level, text, answer.class_ if answer else None)
                except RowError as error:
                    if level is not Level.SUBCLASS or not is_class(text):
                        unread.append(str(error))
                    elif answer is None:  # a loop, in a column of the FBI's eight patterns
                        answer = self._subclasses.answer(text)
                        details[level] = None
        answer = _with_implied(answer, details)
        if answer is None:
            raise RowError(" ".join(unread) or f'It gives no class for "{record["file"]}".')
        for level, detail in list(details.items()):
            if not answer.admits(level, detail):
                del details[level]
                if detail:  # an arch is often given a count of 0
                    name = in_words(answer.class_)
                    unread.append(f'Its {level.words} does not go with "{name}".')
        return answer.detailed(details), tuple(unread)

    def _reference(self, record: Record, column: str) -> Class | None:
        if not (text := cell_of(record, "reference")):
            return None
        level = next(
            (one for one in CLASS_LEVELS if one == key(record.get("reference_level", ""))), None
        )
        try:
            return (Vocabulary((), level) if level else self._references[column]).meaning(text)
        except RowError as error:
            raise RowError(f"Its reference cannot be used. {error}") from None


def _with_implied(answer: Answer | None, details: Mapping[Level, Detail]) -> Answer | None:
    """A subclass is a class too. A tracing or a count gives one only where there is no other."""
    spare = () if answer else (Level.TRACING, Level.RIDGE_COUNT)
    classes = (implied(details.get(level)) for level in (Level.SUBCLASS, *spare))
    if not (class_ := next(filter(None, classes), None)):
        return answer
    called_for = Answer(level_of(class_), class_)
    return (
        replace(finest([answer, called_for]), reference=answer.reference) if answer else called_for
    )


def cell_of(record: Record, column: str) -> str:
    text = record.get(column, "")
    return "" if key(text) in BLANK else text


def index_of(text: str) -> int | None:
    if not text:
        return None
    if whole := re.fullmatch(r"'?\+?(\d{1,9})(?:[.,]0{1,2})?", text):
        return int(whole[1])
    raise RowError(f'The index "{text}" is not a whole number from 0 up.')
