"""Giving each print of some files its subject and finger."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from fingerclass_gui.batch.templates import (
    FileTemplates,
    PrintTemplate,
    TemplatePurpose,
    make_file_templates,
)
from fingerclass_gui.domain.positions import position_words
from fingerclass_gui.domain.progress import Progress
from fingerclass_gui.domain.search import EnrolledPrint, Finger, gallery_position
from fingerclass_gui.formats.folders import StrPath, find_files
from fingerclass_gui.formats.labels.fingers import FingersByIndex, fingers_by_name, read_fingers


@dataclass(frozen=True)
class ByLabels:
    """A table with the columns `file`, and `subject` or `finger`; also `position`, `index`."""

    path: Path


@dataclass(frozen=True)
class ByName:
    """The files' names: 101_3 is of finger 101, and SD4's f0001_01 and s0001_01 are mates."""


BY_NAME = ByName()
# A Finger is for all the files. Where its position is unknown, each print's own is taken.
Naming = Finger | ByLabels | ByName


@dataclass(frozen=True)
class NamedPrint:
    """A print with its finger. `name` is its file's path, and `sha256` that file's hash."""

    name: str
    sha256: str
    made: PrintTemplate
    finger: Finger


def distinct_files(paths: Iterable[StrPath] | StrPath) -> list[str]:
    """The files in those paths, each once."""
    return list(dict.fromkeys(find_files(paths)))


def named_prints(
    files: Sequence[str],
    naming: Naming,
    problems: list[str],
    ppi: float | None,
    jobs: int | None,
    progress: Progress,
    enrolled: Iterable[EnrolledPrint],
    purpose: TemplatePurpose,
) -> Generator[NamedPrint, None, None]:
    """The prints whose finger is clear. A line on each of the others is added to `problems`.

    A name gives no finger if it also belongs to another image among the `enrolled` prints.
    """
    namesakes = {
        (each.finger, Path(each.file).stem): each for each in enrolled if naming == BY_NAME
    }
    claims = {}
    for file, claim in _claims(files, naming).items():
        if isinstance(claim, str):
            problems.append(f"{file}: {claim}")
        else:
            claims[file] = claim
    progress(0, len(claims))
    with closing(make_file_templates(list(claims), purpose, ppi, jobs)) as answers:
        for done, answer in enumerate(answers, 1):
            problems += (f"{answer.file}: {problem}" for problem in answer.problems)
            for made in answer.prints:
                name, finger = answer.name_of(made), _finger(answer, made, claims[answer.file])
                if isinstance(finger, Finger):
                    other = namesakes.get((finger, Path(answer.file).stem))
                    if other and other.pixel_hash != made.pixel_hash:
                        finger = (
                            f"Another image of this name is enrolled, so {finger} could be two "
                            "fingers. Give a subject or labels."
                        )
                if isinstance(finger, str):
                    problems.append(f"{name}: {finger}")
                else:
                    yield NamedPrint(name, answer.sha256, made, finger)
            progress(done, len(claims))


def _claims(files: Sequence[str], naming: Naming) -> dict[str, FingersByIndex | str]:
    if isinstance(naming, ByLabels):
        return read_fingers(Path(naming.path), files)
    found = dict.fromkeys(files, naming) if isinstance(naming, Finger) else fingers_by_name(files)
    return {file: one if isinstance(one, str) else {None: one} for file, one in found.items()}


def _finger(file: FileTemplates, made: PrintTemplate, claims: FingersByIndex) -> Finger | str:
    """The print's finger, or why it is not clear."""
    own, index = gallery_position(made.source.position), made.source.index
    finger = claims.get(index) or claims.get(None)
    if finger is None:
        return f"The labels have no row for its index, {index}."
    if not finger.known:
        return replace(finger, position=own)
    if file.count > 1 and index not in claims:
        return "Its file holds several prints, which cannot all be one finger. Give only a subject."
    if own and finger.position and own != finger.position:
        return f'Its file says "{position_words(own)}", not "{finger.words}".'
    return finger
