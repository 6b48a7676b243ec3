"""Making the templates of a file's prints, here or in worker processes."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from fingerclass_gui.batch.cores import jobs_for
from fingerclass_gui.batch.job import decode_prints, explain
from fingerclass_gui.batch.processes import DIED, run_jobs
from fingerclass_gui.domain.prints import Print, Source
from fingerclass_gui.domain.settings import Method, Settings
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.engine.decision import decide
from fingerclass_gui.formats.reading import file_content
from fingerclass_gui.search.template import Template, make_template
from fingerclass_gui.store.history import digest
from fingerclass_gui.store.packing import hash_of, pack, unpack


class Purpose(Enum):
    """What a template is for. Scores alone need no class, and a gallery needs the pixels.

    So does a query whose probe's scale is a guess.
    """

    SCORES = auto()
    SEARCH = auto()
    QUERY = auto()
    GALLERY = auto()


@dataclass(frozen=True)
class Made:
    """A print's template, as bytes. `pixels` are packed, or empty if not wanted."""

    source: Source
    template: bytes
    pixel_hash: str
    pixels: bytes

    @property
    def probe(self) -> Print | Template:
        """What a query is given: the print itself where its pixels were kept."""
        if not self.pixels:
            return Template.from_bytes(self.template)
        return Print(unpack(self.pixels, self.pixel_hash), self.source.ppi, self.source.ppi_source)


@dataclass(frozen=True)
class MadeFile:
    """What came of a file. It holds `count` prints, and `problems` says why any is missing."""

    file: str
    sha256: str = ""
    prints: tuple[Made, ...] = ()
    count: int = 0
    problems: tuple[str, ...] = ()

    def name_of(self, made: Made) -> str:
        """The file's path, with the print's index if it holds several."""
        return f"{self.file}#{made.source.index}" if self.count > 1 else self.file


def template_of(print_: Print, settings: Settings | None = None) -> Template:
    """A print's template. A gallery's have the class that the default settings give."""
    analysis = analyse(print_)
    return make_template(analysis, decide(analysis, settings))


def make(print_: Print, purpose: Purpose) -> Made:
    guessed = purpose is Purpose.QUERY and print_.ppi_source.is_guess
    pixels = pack(print_.pixels) if guessed or purpose is Purpose.GALLERY else b""
    quickest = Settings(Method.PUBLISHED) if purpose is Purpose.SCORES else None
    return Made(
        print_.source, template_of(print_, quickest).to_bytes(), hash_of(print_.pixels), pixels
    )


def make_files(
    files: Sequence[str], purpose: Purpose, ppi: float | None, jobs: int | None
) -> Generator[MadeFile, None, None]:
    """One answer for each file, in order. A bad file is never raised."""
    job = partial(_make_file, purpose=purpose, ppi=ppi)
    jobs = jobs or jobs_for(len(files))
    return run_jobs(job, files, jobs, lambda file: [MadeFile(file, problems=(DIED,))])


def remake(prints: Iterable[Print], jobs: int) -> Generator[bytes, None, None]:
    """Each print's template. One whose worker dies is made here, so that the cause shows."""
    return run_jobs(_remake, prints, jobs, _remake)


def _remake(print_: Print) -> list[bytes]:
    return [template_of(print_).to_bytes()]


def _make_file(file: str, purpose: Purpose, ppi: float | None) -> list[MadeFile]:
    try:
        data = file_content(file)
        contents = decode_prints(data, file, ppi)
    except Exception as error:
        return [MadeFile(file, problems=(explain(error),))]
    made, problems = [], [refused.reason for refused in contents.refused]
    count = len(contents.images) + len(problems)
    for print_ in contents.images:
        try:
            made.append(make(print_, purpose))
        except Exception as error:
            problems.append(explain(error))
    return [MadeFile(file, digest(data), tuple(made), count, tuple(problems))]
