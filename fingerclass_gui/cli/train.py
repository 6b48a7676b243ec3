"""`fingerclass train`. It imports nothing heavy until it runs, so --help answers at once."""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path

from fingerclass_gui.cli.values import add_notation, ppi
from fingerclass_gui.domain.errors import CaseError, TrainingError, UnreadableError
from fingerclass_gui.domain.settings import TRAINABLE_METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, kinds = parser.add_argument, [kind.value for kind in TRAINABLE_METHODS]
    add("source", type=Path, metavar="SOURCE", help="a case, or a labelled folder")
    add("--output", "-o", required=True, type=Path, metavar="MODEL", help="the new model file")
    add("--method", type=str.lower, choices=kinds, default="svm", help="default: svm")
    add("--labels", type=Path, metavar="FILE", help="a folder's labels, if they lie elsewhere")
    add_notation(parser, "--notation", "a folder's labels")
    add("--ppi", type=ppi, metavar="N", help="a folder's resolution, overriding the files' own")
    add("--rater", metavar="NAME", help="a case's examiner or import, or: adjudicated")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("--report", type=Path, metavar="FILE", help="also write the validation, as evaluate does")


def run(arguments: argparse.Namespace) -> int:
    """Train, write the model and its validation, and return the exit status."""
    from fingerclass_gui import saving
    from fingerclass_gui.formats.exports import is_protected
    from fingerclass_gui.report.export import FORMATS

    # Training takes a while, so whatever would stop its result being kept is found first.
    for path in filter(None, (arguments.output, arguments.report)):
        label_file = path.is_file() and path.suffix.lower() in (".csv", ".xlsx")
        is_input = label_file and (path == arguments.labels or path.stem == "labels")
        if is_input or is_protected(path) or path.is_dir() or not path.parent.is_dir():
            return _fail(f"cannot write {path}: it is an input or a folder, or has no folder", 2)
        try:
            saving.check_target(path)
        except OSError as error:
            return _fail(f"cannot write {path}: {error.strerror}", 2)
    if arguments.report and arguments.report.suffix.lower() not in FORMATS:
        return _fail(f"a report's name must end in one of {', '.join(FORMATS)}", 2)
    try:
        _train(arguments)
    except (CaseError, TrainingError, UnreadableError) as error:
        return _fail(str(error), 1)
    except OSError as error:
        return _fail(f"cannot write the result: {error.strerror}", 2)
    return 0


def _train(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from fingerclass_gui.case.labelling.exchange import rater_named
    from fingerclass_gui.case.training import syllabus_of_case, syllabus_of_folder, train
    from fingerclass_gui.cli.terminal import warn
    from fingerclass_gui.report.evaluation import to_text
    from fingerclass_gui.report.export import export
    from fingerclass_gui.store.case import Case

    with ExitStack() as stack:
        if arguments.source.is_dir():
            syllabus = syllabus_of_folder(
                arguments.source, arguments.labels, arguments.ppi, warn, notation=arguments.notation
            )
        else:
            case = stack.enter_context(Case(arguments.source, writable=False))
            syllabus = syllabus_of_case(
                case, arguments.rater and rater_named(case, arguments.rater)
            )
        for remark in (*syllabus.readings, *syllabus.problems):
            warn(str(remark))
        bar = stack.enter_context(
            tqdm(total=100, leave=False, disable=None, bar_format="{l_bar}{bar}")
        )

        def show(share: float, words: str) -> None:
            bar.set_description_str(words, refresh=False)
            bar.update(round(100 * share) - bar.n)

        trained = train(syllabus, arguments.method, seed=arguments.seed, progress=show)
    trained.save(arguments.output)
    if arguments.report:
        export(trained.report, arguments.report)
    sys.stdout.write(to_text(trained.report))


def _fail(words: str, status: int) -> int:
    print(f"fingerclass: {words}", file=sys.stderr)
    return status
