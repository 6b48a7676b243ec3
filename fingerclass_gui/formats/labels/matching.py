"""Finding the print that each row of a label file is about."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Generic, TypeVar

from fingerclass_gui.domain.label_rows import LabelRow, Problem
from fingerclass_gui.domain.labels import DETAILS, Answer
from fingerclass_gui.formats.labels.answers import finest
from fingerclass_gui.formats.labels.paths import K, Lookup
from fingerclass_gui.formats.labels.rows import side_among
from fingerclass_gui.formats.labels.vocabulary import RowError

T = TypeVar("T")


@dataclass
class Matching(Generic[K]):
    """The row for each print that has one, and why the other rows were not used."""

    rows: dict[K, LabelRow] = field(default_factory=dict)
    unmatched: list[Problem] = field(default_factory=list)
    ambiguous: list[Problem] = field(default_factory=list)
    conflicting: list[Problem] = field(default_factory=list)

    @property
    def problems(self) -> list[Problem]:
        return [*self.unmatched, *self.ambiguous, *self.conflicting]

    @property
    def notes(self) -> list[str]:
        """A sentence on the ulnar and radial loops whose hand is not known, if there are any."""
        if count := sum(bool(row.side) for row in self.rows.values()):
            return [f"Ulnar or radial loops of an unknown hand, counted only as loops: {count:,}."]
        return []


def match(
    rows: Iterable[LabelRow],
    targets: Iterable[tuple[K, str, int]],
    sha256_of: Callable[[K], str | None] = lambda _: None,
    position_of: Callable[[K], int | None] = lambda _: None,
) -> Matching[K]:
    """A target is a print's key, a path of its file, and its index in that file.

    A row matches the file that has its `sha256`. Where either hash is not known, it matches the
    file whose path ends with its `file`, with or without the extension.
    `position_of` gives a print's finger, which makes an ulnar or radial loop a left or right one.
    """
    rows = list(rows)
    lookup = Lookup(((row.file, row.sha256) for row in rows), targets, sha256_of)
    matching: Matching[K] = Matching()
    claims: defaultdict[K, list[LabelRow]] = defaultdict(list)
    for row in rows:
        prints = lookup.find(row.file, row.sha256)
        found = prints.get(row.index or 0, {})
        if not prints and lookup.by_name.find(row.file):
            sentence = f'The file named "{row.file}" is a different image: its sha256 differs.'
            matching.unmatched.append(Problem(row.where, sentence))
        elif not prints:
            matching.unmatched.append(Problem(row.where, f'No print\'s file is "{row.file}".'))
        elif len(found) > 1:
            first, second = islice(found.values(), 2)
            sentence = f'"{row.file}" matches more than one print: {first} and {second}.'
            matching.ambiguous.append(Problem(row.where, sentence))
        elif row.index is None and any(prints):
            sentence = f'"{row.file}" holds several prints, and no index says which is meant.'
            matching.ambiguous.append(Problem(row.where, sentence))
        elif not found:
            sentence = f'"{row.file}" has no print at index {row.index}. The first is at 0.'
            matching.unmatched.append(Problem(row.where, sentence))
        else:
            key = next(iter(found))
            sided = row.side or row.reference_side
            claims[key].append(row.on_finger(position_of(key)) if sided else row)
    for key, group in claims.items():
        try:
            matching.rows[key] = group[0] if len(group) == 1 else _merged(group)
        except RowError as error:
            sentence = f'{len(group)} rows for "{group[0].file}" disagree, so none is used. {error}'
            matching.conflicting += [Problem(row.where, sentence) for row in group]
    return matching


def _merged(rows: list[LabelRow]) -> LabelRow:
    """One row that says all that these do. Raises RowError if they disagree."""
    answers = [row.answer for row in rows]
    best = finest(answers)
    reference = _only([answer.reference for answer in answers], "references")
    probabilities = _only([answer.probabilities for answer in answers], "probabilities")
    details = {
        level: _only(
            [answer.details.get(level) for answer in answers], f"answers for the {level.words}"
        )
        for level in DETAILS
        if any(answer.gives(level) for answer in answers)
    }
    others = (row.rater for row in rows if row.rater not in ("", rows[0].rater))
    return replace(
        rows[answers.index(best)],
        answer=Answer(best.level, best.class_, reference, probabilities).detailed(details),
        side=side_among([row.side for row in rows], best),
        implied=all(row.implied for row in rows),
        unread=tuple(sentence for row in rows for sentence in row.unread),
        finger=_only([row.finger for row in rows], "fingers"),
        rater=rows[0].rater,
        made_by=tuple(dict.fromkeys([*others, *(name for row in rows for name in row.made_by)])),
    )


def _only(values: list[T | None], what: str) -> T | None:
    given = [value for value in values if value is not None]
    if any(value != given[0] for value in given):
        raise RowError(f"They give different {what}.")
    return given[0] if given else None
