"""Reading one row, whose cells are known by their columns."""

import re
from collections.abc import Mapping, Sequence

from fingerclass_gui.domain.label_rows import LabelRow, Problem
from fingerclass_gui.domain.labels import CLASS_LEVELS, Answer, Class, Level
from fingerclass_gui.formats.labels.answers import finest
from fingerclass_gui.formats.labels.columns import CLASS_COLUMNS
from fingerclass_gui.formats.labels.names import BLANK, is_class, key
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
            index, finger = _index(_cell(record, "index")), _cell(record, "finger")
            assisted = key(record.get("assisted", "")) == "true"
            return LabelRow(where, file, index, self._answer(record), finger or None, assisted)
        except RowError as error:
            return Problem(where, str(error))

    def _answer(self, record: Record) -> Answer:
        given = {
            column: vocabulary.answer(text)
            for column, vocabulary in self._columns.items()
            if (text := _cell(record, column))
        }
        if key(status := record.get("status", "")) in ("unclassifiable", "error"):
            if any(answer.class_ for answer in given.values()):
                raise RowError(f'It has a class, though its status is "{status}".')
            return Answer(Level.SECONDARY, None)
        if not given:
            raise RowError(f'It gives no class for "{record["file"]}".')
        best = finest(list(given.values()))
        column = next(column for column, answer in given.items() if answer is best)
        return Answer(best.level, best.class_, self._reference(record, column))

    def _reference(self, record: Record, column: str) -> Class | None:
        if not (text := _cell(record, "reference")):
            return None
        level = next(
            (one for one in CLASS_LEVELS if one == key(record.get("reference_level", ""))), None
        )
        try:
            return (Vocabulary((), level) if level else self._references[column]).meaning(text)
        except RowError as error:
            raise RowError(f"Its reference cannot be used. {error}") from None


def _cell(record: Record, column: str) -> str:
    text = record.get(column, "")
    return "" if key(text) in BLANK else text


def _index(text: str) -> int | None:
    if not text:
        return None
    if whole := re.fullmatch(r"'?\+?(\d{1,9})(?:[.,]0{1,2})?", text):
        return int(whole[1])
    raise RowError(f'The index "{text}" is not a whole number from 0 up.')
