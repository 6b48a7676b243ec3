"""Blind packages: a case of nameless ridge areas for another computer."""

import json
import logging
import os
import random
import tempfile
import threading
import uuid
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from fingerclass_gui import saving
from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.casework.progress import Progress, unwatched
from fingerclass_gui.domain.cases import CasePrint, Cut
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.prints import PpiSource
from fingerclass_gui.domain.regions import Region
from fingerclass_gui.engine.ridge_area import blind_picture
from fingerclass_gui.formats.pictures import encode
from fingerclass_gui.store import bodies, database
from fingerclass_gui.store.case import Case, Change
from fingerclass_gui.store.failures import explained

SEND, HELD_BACK = "send", "held back"  # the folders of a preview


@dataclass(frozen=True)
class PackageItem:
    """A print of the case as it would travel. Its `name` is for the sender, and stays behind.

    `held_back` says why it goes only if it is chosen, and is empty for a recognised print.
    `hides_ridges`: ridge detail may lie under its mask. `ppi` is None if it has no picture.
    """

    print_id: int
    name: str
    held_back: str
    hides_ridges: bool = False
    ppi: float | None = None


class PackageDraft:
    """The pictures of a package, made once, so that those previewed are the ones that are sent.

    `items` is by print number. Making a draft only reads the case. Close it afterwards.
    """

    def __init__(self, case: Case, progress: Progress = unwatched) -> None:
        if case.state.package:
            raise CaseError("This is a blind package already. Send the file itself.")
        self._case, self._prints = case, dict(case.state.prints)
        self._spans: dict[int, tuple[int, int]] = {}  # the start and length of each picture
        self._mutex = threading.Lock()
        self.items: dict[int, PackageItem] = {}
        with explained(Path(tempfile.gettempdir())):
            self._pictures = tempfile.TemporaryFile()  # noqa: SIM115 - `close` closes it
            try:
                for done, stored in enumerate(self._prints.values(), 1):
                    self.items[stored.id] = self._add(stored)
                    progress(done, len(self._prints))
            except BaseException:
                self.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pictures.close()

    @property
    def recognised(self) -> set[int]:
        """The numbers of the prints that go unless the sender chooses otherwise."""
        return {number for number, item in self.items.items() if not item.held_back}

    def picture(self, print_id: int) -> bytes:
        """The PNG file that would travel. Raises CaseError if there is none."""
        if print_id not in self._spans:
            raise CaseError(f"There is no picture of print {print_id} to send.")
        start, length = self._spans[print_id]
        with self._mutex:
            self._pictures.seek(start)
            return self._pictures.read(length)

    def left_out(self, prints: Collection[int]) -> list[str]:
        """A line for each print that is not among those sent, with its name and the reason."""
        return [
            f"{item.name}: {item.held_back or 'Held back by the sender.'}"
            for number, item in self.items.items()
            if number not in prints
        ]

    def export(
        self,
        path: str | os.PathLike[str],
        prints: Collection[int] | None = None,
        progress: Progress = unwatched,
    ) -> int:
        """Write a package of these prints, or else the recognised ones, and return how many."""
        return self.plan(Path(path), self.recognised if prints is None else prints)(progress)

    def plan(self, path: Path, prints: Collection[int]) -> Callable[[Progress], int]:
        """Record a package in the case, and return the work of writing it, for any thread."""
        order, package_id = list(set(prints)), uuid.uuid4().hex
        for number in order:
            if number not in self._spans:
                raise CaseError(f"There is no picture of print {number} to send.")
            if self._case.state.every_print[number].cut.region != self._prints[number].cut.region:
                raise CaseError(f"{self.items[number].name} was cut anew since the preview.")
        database.require_free(path)
        random.SystemRandom().shuffle(order)
        self._case.record("package", id=package_id, prints=order)

        def write(progress: Progress) -> int:
            with (
                explained(path),
                saving.building(path, replace=False) as draft,
                Case.create(draft, package=package_id) as package,
            ):
                for number, print_id in enumerate(order, 1):
                    package.record_all([self._entry(number, self.items[print_id])])
                    progress(number, len(order))
            return len(order)

        return write

    def save_preview(self, folder: Path) -> None:
        """Write each picture into `send` or `held back`, within a folder that is made now."""
        with explained(folder):
            saving.check_target(folder, replace=False)
            folder.mkdir(0o700)
            for name in (SEND, HELD_BACK):
                (folder / name).mkdir()
            for number in self._spans:
                within = HELD_BACK if self.items[number].held_back else SEND
                saving.save_bytes(folder / within / preview_name(number), self.picture(number))

    def chosen_in(self, folder: Path) -> set[int]:
        """The prints whose pictures lie in a preview's `send`. Raises CaseError if one differs."""
        numbers, chosen = {preview_name(number): number for number in self._spans}, set()
        if not (folder / SEND).is_dir():
            raise CaseError(f"{folder} is not a preview: it has no folder named {SEND}.")
        with explained(folder):
            for file in sorted((folder / SEND).glob("[!.]*.png")):
                number = numbers.get(file.name)
                if number is None or file.read_bytes() != self.picture(number):
                    raise CaseError(
                        f"{file} is not a picture that this case would send now. "
                        "It or the case has changed: make a new preview."
                    )
                chosen.add(number)
        return chosen

    def _add(self, stored: CasePrint) -> PackageItem:
        name = f"Print {stored.id}, {stored.name}"
        try:
            print_ = load_print(self._case, stored, self._case.state.settings.ppi)
            blind = blind_picture(print_)
        except UnreadableError as error:
            return PackageItem(stored.id, name, str(error))
        # A mirrored print travels unmirrored, with a cut that says what it is.
        pixels = blind.pixels[:, ::-1].copy() if print_.region.mirrored else blind.pixels
        picture = encode(pixels, "PNG", dpi=(print_.ppi, print_.ppi), compress_level=3)
        self._spans[stored.id] = self._pictures.tell(), len(picture)
        self._pictures.write(picture)
        return PackageItem(stored.id, name, blind.why_no_print, blind.hides_ridges, print_.ppi)

    def _entry(self, number: int, item: PackageItem) -> Change:
        region = Region(mirrored=self._prints[item.print_id].cut.region.mirrored)
        body = {
            "file": f"Print {number}",
            "prints": [number],
            "parts": [bodies.from_part(Cut(region, item.ppi, PpiSource.FILE))],
            "hides_ridges": item.hides_ridges,
        }
        # Bytes after a PNG's end are ignored, and keep two like pictures apart.
        return Change("add", body, self.picture(item.print_id) + number.to_bytes(4))


def export_package(case: Case, path: str | os.PathLike[str], progress: Progress = unwatched) -> int:
    """Write a package of the recognised prints, and return how many. The rest are logged.

    Only `case` knows which print is which.
    """
    database.require_free(Path(path))
    with PackageDraft(case, progress) as draft:
        count = draft.export(path)
        for line in draft.left_out(draft.recognised):
            logging.getLogger(__name__).warning("Held back from the package: %s", line)
    return count


def preview_name(print_id: int) -> str:
    return f"Print {print_id}.png"


def hiding_ridges(package: Case) -> set[int]:
    """The prints of a package under whose masks ridge detail may lie."""
    added = (json.loads(entry.body) for entry in package.history() if entry.kind == "add")
    return {body["prints"][0] for body in added if body.get("hides_ridges")}
