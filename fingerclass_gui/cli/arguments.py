"""The command line's grammar. It imports nothing heavy, so that --help answers at once."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from fingerclass_gui import __version__
from fingerclass_gui.cli import case, evaluate, report, search, selftest, train
from fingerclass_gui.cli.values import count
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.settings import AnyMethod, Method, Settings, Thresholds

FORMATS = ("table", "csv", "jsonl")
# Each module has `add_arguments(parser)` and `run(arguments)`.
_OTHER_COMMANDS = {
    "case": (case, "Keep prints, verdicts and labels in one file."),
    "evaluate": (evaluate, "Compare predictions with the truth."),
    "report": (report, "Write a PDF report on prints, or one print's ANSI/NIST transaction."),
    "search": (search, "Keep a gallery of prints, search it, and measure the search."),
    "selftest": (selftest, "Check this installation against known answers, and write the record."),
    "train": (train, "Fit a model to labelled prints, and validate it by finger."),
}


def parse(words: Sequence[str]) -> argparse.Namespace:
    """The arguments, with `command` and `settings` added. A wrong call exits with status 2."""
    if words and words[0] in _OTHER_COMMANDS:
        module, description = _OTHER_COMMANDS[words[0]]
        parser = argparse.ArgumentParser(f"fingerclass {words[0]}", description=description)
        module.add_arguments(parser)
        parser.set_defaults(command=words[0], run=module.run)
        return parser.parse_args(words[1:])
    if words and words[0] == "classify":
        parser, command, words = _classify_parser(), "classify", words[1:]
    else:
        parser, command = _window_parser(), "window"
    arguments = parser.parse_intermixed_args(words)
    arguments.command = command
    try:
        thresholds = Thresholds(arguments.dx_lower, arguments.dx_upper)
        arguments.settings = Settings(_method(arguments.method), thresholds, arguments.ppi)
    except (ValueError, UnreadableError) as error:
        parser.error(str(error))
    return arguments


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fingerclass",
        usage="%(prog)s [options] [PATH ...]\n       %(prog)s COMMAND ...",
        description="Open the FingerClass window on fingerprint images.",
        epilog=f"The commands are classify, {', '.join(_OTHER_COMMANDS)}. Each has a --help.",
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders, or a case")
    parser.add_argument("--version", action="version", version=f"FingerClass {__version__}")
    _add_settings(parser)
    return parser


def _classify_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fingerclass classify",
        description="Classify each print in images, and in ANSI/NIST and ISO 19794-4 files.",
        epilog="Exit status: 0; 1 if a file could not be read; 2 for a wrong call.",
    )
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="files, and folders to walk")
    add("--format", type=str.lower, choices=FORMATS, help="default: by FILE's ending, else table")
    add("--output", type=Path, metavar="FILE", help="write here; an unfinished FILE is resumed")
    add("--jobs", type=count, metavar="N", help="processes (default: all cores that pay off)")
    add("--scheduler", metavar="ADDRESS", help="use this Dask cluster, not this machine's cores")
    _add_settings(parser)
    return parser


def _add_settings(parser: argparse.ArgumentParser) -> None:
    add, published = parser.add_argument, Thresholds()
    add("--method", default="auto", help=f"{', '.join(Method)} or a model file (default: auto)")
    add("--ppi", type=float, metavar="N", help="pixels per inch, overriding the files' own")
    for name, default, meaning in (
        ("--dx-lower", published.dx_lower_mm, "A-3 below this Δx, A-2 from it on"),
        ("--dx-upper", published.dx_upper_mm, "an arch up to this Δx, a loop above it"),
    ):
        add(name, type=float, default=default, metavar="MM", help=f"{meaning} (default: {default})")


def _method(word: str) -> AnyMethod:
    if word.lower() in tuple(Method):
        return Method(word.lower())
    if not Path(word).is_file():
        raise ValueError(f"{word!r} is not a model file, nor one of {', '.join(Method)}")
    from fingerclass_gui.engine.models.files import model_file

    return model_file(word)
