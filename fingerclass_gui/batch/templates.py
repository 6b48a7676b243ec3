"""Making the templates of a file's prints, here or in worker processes."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from fingerclass_gui.domain.area import DrawnArea
from fingerclass_gui.domain.prints import Print, PrintMetadata
from fingerclass_gui.domain.settings import Method, Settings
from fingerclass_gui.engine.pipeline import analyse, decide
from fingerclass_gui.formats.images.read import file_content
from fingerclass_gui.matching.template import Template, make_template
from fingerclass_gui.prints import decode_prints, explain_failure
from fingerclass_gui.store.gallery import pack_pixels, pixel_hash_of, unpack_pixels
from fingerclass_gui.store.history import digest
from fingerclass_gui.workers.pool import WORKER_DIED, run_jobs, worker_count


class TemplatePurpose(Enum):
    """What a template is for. Scores alone need no class, and a gallery needs the pixels.

    So does a query whose probe's scale is a guess.
    """

    SCORES = auto()
    SEARCH = auto()
    QUERY = auto()
    GALLERY = auto()


@dataclass(frozen=True)
class PrintTemplate:
    """A print's template, as bytes. `pixels` are packed, or empty if not wanted.

    `area` is the ridge area that it was made within, if a person drew one.
    """

    source: PrintMetadata
    template: bytes
    pixel_hash: str
    pixels: bytes
    area: DrawnArea | None = None

    @property
    def probe(self) -> Print | Template:
        """What a query is given: the print itself where its pixels were kept."""
        if not self.pixels:
            return Template.from_bytes(self.template)
        pixels = unpack_pixels(self.pixels, self.pixel_hash)
        return Print(pixels, self.source.ppi, self.source.ppi_source, area=self.area)


@dataclass(frozen=True)
class FileTemplates:
    """The templates of a file that holds `count` prints. `problems` says why any is missing."""

    file: str
    sha256: str = ""
    prints: tuple[PrintTemplate, ...] = ()
    count: int = 0
    problems: tuple[str, ...] = ()

    def name_of(self, made: PrintTemplate) -> str:
        """The file's path, with the print's index if it holds several."""
        return f"{self.file}#{made.source.index}" if self.count > 1 else self.file


def template_of(print_: Print, settings: Settings | None = None) -> Template:
    """A print's template. A gallery's have the class that the default settings give."""
    analysis = analyse(print_)
    return make_template(analysis, decide(analysis, settings))


def make_print_template(print_: Print, purpose: TemplatePurpose) -> PrintTemplate:
    """A print's template, with its class and its pixels as far as `purpose` needs them."""
    guessed = purpose is TemplatePurpose.QUERY and print_.ppi_source.is_guess
    pixels = pack_pixels(print_.pixels) if guessed or purpose is TemplatePurpose.GALLERY else b""
    quickest = Settings(Method.PUBLISHED) if purpose is TemplatePurpose.SCORES else None
    template = template_of(print_, quickest).to_bytes()
    return PrintTemplate(print_.source, template, pixel_hash_of(print_.pixels), pixels, print_.area)


def make_file_templates(
    files: Sequence[str], purpose: TemplatePurpose, ppi: float | None, jobs: int | None
) -> Generator[FileTemplates, None, None]:
    """The templates of each file, in order. A bad file gives `problems`, and raises nothing."""
    job = partial(_make_file, purpose=purpose, ppi=ppi)
    jobs = jobs or worker_count(len(files))
    return run_jobs(job, files, jobs, lambda file: [FileTemplates(file, problems=(WORKER_DIED,))])


def remake_templates(prints: Iterable[Print], jobs: int) -> Generator[bytes, None, None]:
    """Each print's template. One whose worker dies is made here, so that the cause shows."""
    return run_jobs(_remake, prints, jobs, _remake)


def _remake(print_: Print) -> list[bytes]:
    return [template_of(print_).to_bytes()]


def _make_file(file: str, purpose: TemplatePurpose, ppi: float | None) -> list[FileTemplates]:
    try:
        data = file_content(file)
        contents = decode_prints(data, file, ppi)
    except Exception as error:
        return [FileTemplates(file, problems=(explain_failure(error),))]
    made, problems = [], [refused.reason for refused in contents.refused]
    count = len(contents.images) + len(problems)
    for print_ in contents.images:
        try:
            made.append(make_print_template(print_, purpose))
        except Exception as error:
            problems.append(explain_failure(error))
    return [FileTemplates(file, digest(data), tuple(made), count, tuple(problems))]
