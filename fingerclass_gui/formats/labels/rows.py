"""Reading one row, whose cells are known by their columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from fingerclass_gui.domain.classes import Basic
from fingerclass_gui.domain.fbi import Side
from fingerclass_gui.domain.label_rows import LabelRow, Problem
from fingerclass_gui.domain.labels import (
    CLASS_LEVELS,
    DETAILS,
    Answer,
    Detail,
    Level,
    in_words,
    level_of,
)
from fingerclass_gui.domain.notations import Notation
from fingerclass_gui.domain.positions import CONTACTLESS
from fingerclass_gui.formats.labels.answers import finest
from fingerclass_gui.formats.labels.columns import CLASS_COLUMNS
from fingerclass_gui.formats.labels.details import hand_in, implied, read_detail
from fingerclass_gui.formats.labels.names import BLANK, Meaning, is_class, key
from fingerclass_gui.formats.labels.vocabulary import RowError, Vocabulary

Record = Mapping[str, str]

_SIDES = {side.value: side for side in Side}


class RowReader:
    """It is given every row first, since a name can depend on the rest of its column.

    `columns` names, for messages, the class columns, where they are not the `CLASS_COLUMNS`.
    `readings` say how each was read. Raises NotationError.
    """

    def __init__(
        self,
        records: Sequence[Record],
        notation: Notation | None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        columns = columns or {column: f"the {column} column" for column in CLASS_COLUMNS}
        used = {
            column: cells
            for column in columns
            if (cells := {record.get(column, "") for record in records} - {""})
        }
        if len(used) > 1 and not any(map(is_class, used.get("class", ()))):
            used.pop("class", None)  # a "label" or "type" of something else
        # A reference is written as the class beside it is, unless a column gives its level.
        references = {r.get("reference", "") for r in records if not _reference_level(r)}
        self._columns = {
            name: Vocabulary(cells | references, columns[name], CLASS_COLUMNS.get(name), notation)
            for name, cells in used.items()
        }
        self._references = {
            level: Vocabulary(
                (r.get("reference", "") for r in records if _reference_level(r) is level),
                "the reference column",
                level,
            )
            for level in CLASS_LEVELS
        }
        # A column of the FBI's eight patterns has loops too, and can stand in for a class column.
        classless = (r for r in records if not any(cell_of(r, column) for column in used))
        named = {record.get(Level.SUBCLASS, "") for record in classless}
        self._subclasses = Vocabulary(named, "the subclass column", None, notation)
        vocabularies = (*self._columns.values(), self._subclasses)
        self.readings = [one.reading for one in vocabularies if one.reading]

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
            stated, reference = self._answer(record)
            meanings = self._meanings(record)
            answer, unread = self._detailed(stated, meanings, record)
            side = _SIDES.get(key(record.get("side", "")))
            row = LabelRow(
                *(where, file, index, answer, finger or None, assisted, stated is None, unread),
                sha256=sha256_in(record),
                side=side_among([side, *(one.side for one in meanings)], answer),
                reference_side=reference.side if reference else None,
                position=_position(record),
                rater=cell_of(record, "rater"),
                made_by=tuple(cell_of(record, "made_by").splitlines()),
            )
        except RowError as error:
            return Problem(where, str(error))
        return row.on_finger(row.position)

    def _meanings(self, record: Record) -> list[Meaning]:
        """Those of its cells that name a class."""
        cells = ((words, cell_of(record, column)) for column, words in self._columns.items())
        meanings = [words.meaning(text) for words, text in cells if text]
        if not meanings and is_class(text := cell_of(record, Level.SUBCLASS)):
            return [self._subclasses.meaning(text)]
        return meanings

    def _answer(self, record: Record) -> tuple[Answer | None, Meaning | None]:
        """The class, if a cell names one, and what its reference means."""
        given = {
            column: vocabulary.answer(text)
            for column, vocabulary in self._columns.items()
            if (text := cell_of(record, column))
        }
        if key(status := record.get("status", "")) in ("unclassifiable", "error"):
            if any(answer.class_ for answer in given.values()):
                raise RowError(f'It has a class, though its status is "{status}".')
            return Answer(Level.SECONDARY, None), None
        if not given:
            return None, None
        best = finest(list(given.values()))
        column = next(column for column, answer in given.items() if answer is best)
        reference = self._reference(record, column)
        return Answer(best.level, best.class_, reference.class_ if reference else None), reference

    def _detailed(
        self, answer: Answer | None, meanings: list[Meaning], record: Record
    ) -> tuple[Answer, tuple[str, ...]]:
        """A detail that cannot be used costs the row only that detail, and a sentence says why."""
        details: dict[Level, Detail] = {}
        if key(record.get("status", "")) == "classified":  # classify's empty cell is an answer
            details = {level: None for level in DETAILS if level in record}
        for one in meanings:
            coded = zip(DETAILS, (one.subclass, one.ridge_count, one.tracing), strict=True)
            details |= {level: detail for level, detail in coded if detail}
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

    def _reference(self, record: Record, column: str) -> Meaning | None:
        if not (text := cell_of(record, "reference")):
            return None
        level = _reference_level(record)
        try:
            return (self._references[level] if level else self._columns[column]).meaning(text)
        except RowError as error:
            raise RowError(f"Its reference cannot be used. {error}") from None


def _reference_level(record: Record) -> Level | None:
    name = key(record.get("reference_level", ""))
    return Level(name) if name in CLASS_LEVELS else None


def side_among(sides: Sequence[Side | None], answer: Answer) -> Side | None:
    """The one side that is given, unless the answer already says more. Raises RowError."""
    given = {side for side in sides if side}
    if len(given) > 1:
        raise RowError('"Ulnar loop" and "Radial loop" contradict each other.')
    return given.pop() if given and answer.class_ is Basic.LOOP else None


def _position(record: Record) -> int | None:
    """A finger of the row's hand. None if that is not given, or the image may be a mirror image."""
    impression, position = cell_of(record, "impression"), cell_of(record, "position")
    turned_back = key(record.get("mirrored", "")) == "true"
    if _whole_number(impression) in CONTACTLESS and not turned_back:
        return None
    classified = key(record.get("status", "")) == "classified"
    if classified and record.get("basic") == Basic.LOOP and record.get("side") == "":
        return None  # classify leaves out a loop's side where the file suggests a mirror image
    # Data sets number a "finger" in their own ways, so only its words count.
    named = hand_in(cell_of(record, "hand")) or hand_in(position)
    if not named and (code := _whole_number(position)):
        return code
    finger = cell_of(record, "finger")
    return named or (hand_in(finger) if key(finger).startswith(("left", "right")) else None)


def sha256_in(record: Record) -> str | None:
    """The hash that a row gives for its file. Raises RowError."""
    if (text := cell_of(record, "sha256")) and not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise RowError(f'The sha256 "{text}" is not 64 hexadecimal digits. Mend or empty it.')
    return text.lower() or None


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
    if (index := _whole_number(text)) is None:
        raise RowError(f'The index "{text}" is not a whole number from 0 up.')
    return index


def _whole_number(text: str) -> int | None:
    """From "7", "07" or "7.0", as spreadsheets and data frames write it."""
    whole = re.fullmatch(r"'?\+?(\d{1,9})(?:[.,]0{1,2})?", text)
    return int(whole[1]) if whole else None
