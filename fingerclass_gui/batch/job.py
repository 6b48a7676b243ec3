"""A batch worker's job: from files to results, through decoding, analysis and decision."""

from collections.abc import Iterable, Iterator
from itertools import chain

from fingerclass_gui.domain.prints import Print
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.domain.verdict import Result
from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.pipeline import analyse, decide
from fingerclass_gui.formats.images.read import InputFile
from fingerclass_gui.prints import decode_prints, explain_failure
from fingerclass_gui.workers.pool import read_ahead


def classify_inputs(
    inputs: Iterable[InputFile], settings: Settings, together: int
) -> Iterator[list[Result]]:
    """For each file, a result for each print, then each refused image. A failure is never raised.

    Each stage takes `together` prints in turn, which keeps its code and tables in the cache.
    """
    opened = (_open(source, settings) for source in inputs)
    files = read_ahead(opened, together, lambda file: sum(print_.pixels.size for print_ in file[0]))
    analysed = (part for prints, bad in files for part in chain(map(_analyse, prints), [bad]))
    results: list[Result] = []
    for part in read_ahead(analysed, 2 * together - 1, _size):
        if isinstance(part, list):  # the refusals end each file
            yield [*results, *part]
            results = []
        else:
            results.append(_decide(part, settings) if isinstance(part, Analysis) else part)


def _open(source: InputFile, settings: Settings) -> tuple[list[Print], list[Result]]:
    """A file's prints, and an error result for each image that cannot be read."""
    try:
        contents = decode_prints(source.content(), source.file, settings.ppi)
    except Exception as error:
        return [], [Result(source.file, error=explain_failure(error))]
    return contents.images, [
        Result(source.file, error=refused.reason, record=refused.record, index=index)
        for index, refused in enumerate(contents.refused, len(contents.images))
    ]


def _analyse(print_: Print) -> Analysis | Result | list[Result]:
    try:
        return analyse(print_)
    except Exception as error:
        return Result(print_.file, print_.source, error=explain_failure(error))


def _size(part: object) -> int:
    return part.enhanced.size if isinstance(part, Analysis) else 0


def _decide(analysis: Analysis, settings: Settings) -> Result:
    print_ = analysis.print
    try:
        return Result(print_.file, print_.source, decide(analysis, settings))
    except Exception as error:
        return Result(print_.file, print_.source, error=explain_failure(error))
