"""The jobs of `fingerclass search` that keep a gallery. Each returns the exit status."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fingerclass_gui.casework import searching
from fingerclass_gui.casework.searching import Enrolled, Finger, Gallery
from fingerclass_gui.casework.searching.listing import PRINT_KEYS, print_row
from fingerclass_gui.cli.search_output import write_rows
from fingerclass_gui.cli.terminal import progress_bar, warn
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.formats.folders import find_files
from fingerclass_gui.report.text import aligned
from fingerclass_gui.store.database import lock_path
from fingerclass_gui.store.verification import verify_gallery


def enrol(arguments: Namespace) -> int:
    _check_finger(arguments)
    path = arguments.gallery
    if not searching.is_gallery(path):
        arguments.refuse(f"the gallery comes first, and its name ends in {searching.SUFFIX}")
    naming: searching.Naming = searching.BY_NAME
    if arguments.subject:
        naming = Finger(arguments.subject, arguments.finger or searching.UNKNOWN)
    elif arguments.labels:
        naming = searching.ByLabels(arguments.labels)
    files = images_in(arguments.paths)
    with Gallery(path) if path.exists() else _new_gallery(path) as gallery:
        gallery.examiner = arguments.examiner
        with progress_bar() as show:
            outcome = searching.enrol_files(
                gallery, files, naming, ppi=arguments.ppi, jobs=arguments.jobs, progress=show
            )
        warn(*outcome.warnings, *outcome.problems)
    print(outcome, _contents(gallery) if path.exists() else "No gallery was made.")
    return int(bool(outcome.problems))


@contextmanager
def _new_gallery(path: Path) -> Iterator[Gallery]:
    """It is kept only if a print goes into it."""
    gallery = Gallery.create(path)
    try:
        with gallery:
            yield gallery
    finally:
        if not gallery.prints:
            path.unlink()
            lock_path(path).unlink(missing_ok=True)


def remove(arguments: Namespace) -> int:
    _check_finger(arguments)
    with Gallery(arguments.gallery) as gallery:
        gallery.examiner = arguments.examiner
        ids = arguments.ids or [
            id_
            for id_, print_ in gallery.prints.items()
            if print_.finger.subject == arguments.subject
            and arguments.finger in (None, print_.finger.position)
        ]
        if not ids:
            raise CaseError(f"{gallery.path.name} holds no such print. Nothing was removed.")
        gallery.remove(ids, arguments.reason)
        print(f"Prints erased: {len(set(ids)):,}. {_contents(gallery)}")
    return 0


def list_prints(arguments: Namespace) -> int:
    with Gallery(arguments.gallery, writable=False) as gallery:
        prints = gallery.prints.values()
        table = [["Print", "Subject", "Finger", "File"], *map(print_words, prints)]
        text = f"{aligned(table, str.ljust)}\n\n{_contents(gallery)}"
        write_rows(arguments, PRINT_KEYS, map(print_row, prints), text)
    return 0


def verify(arguments: Namespace) -> int:
    with progress_bar() as show:
        outcome = verify_gallery(arguments.gallery, show)
    print(outcome)
    return int(bool(outcome.faults))


def history(arguments: Namespace) -> int:
    with Gallery(arguments.gallery, writable=False) as gallery:
        for entry in gallery.history():
            print(json.dumps({**entry._asdict(), "body": json.loads(entry.body)}))
    return 0


def images_in(paths: list[str]) -> list[str]:
    if not (files := list(dict.fromkeys(find_files(paths, tell=warn)))):
        raise UnreadableError(f"found no images in {', '.join(paths)}")
    return files


def print_words(print_: Enrolled) -> list[str]:
    return [str(print_.id), print_.finger.subject, print_.finger.words, print_.original]


def _contents(gallery: Gallery) -> str:
    subjects = {print_.finger.subject for print_ in gallery.prints.values()}
    return f"Prints in {gallery.path.name}: {len(gallery.prints):,}. Subjects: {len(subjects):,}."


def _check_finger(arguments: Namespace) -> None:
    if arguments.finger is not None and not arguments.subject:
        arguments.refuse("--finger goes with --subject")
