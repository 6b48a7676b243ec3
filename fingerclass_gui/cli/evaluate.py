"""`fingerclass evaluate`. It imports nothing heavy until it runs, so --help answers at once."""

import argparse
import sys
from pathlib import Path

from fingerclass_gui.cli.values import add_notation
from fingerclass_gui.domain.errors import UnreadableError

# The codes of `domain.labels.COMPARED`, which takes numpy to import.
LEVELS = "secondary", "pattern", "primary", "basic", "subclass", "ridge_count", "tracing"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0; 1 if the files cannot be compared; 2 for a wrong call."
    add = parser.add_argument
    add("--truth", required=True, type=Path, metavar="CSV", help="the true labels")
    predictions = "labels in the same form, or the CSV or JSON lines that classify wrote"
    add("--predictions", required=True, type=Path, metavar="FILE", help=predictions)
    add("--level", type=_code, choices=LEVELS, help="default: the finest class that both give")
    add_notation(parser, "--notation", "the truth")
    add_notation(parser, "--predictions-notation", "the predictions")
    shown = "for standard output (default: table, or nothing with --output)"
    add("--format", type=str.lower, choices=("table", "json"), help=shown)
    output = "write a .pdf, .xlsx, .csv, .json, .png or .txt file"
    add("--output", type=Path, metavar="FILE", help=output)


def run(arguments: argparse.Namespace) -> int:
    """Compare, write the results, and return the exit status."""
    from fingerclass_gui.domain.labels import Level
    from fingerclass_gui.formats.exports import same_file
    from fingerclass_gui.report.evaluation import to_json, to_text
    from fingerclass_gui.report.export import export
    from fingerclass_gui.report.label_files import compare_files

    inputs, output = (arguments.truth, arguments.predictions), arguments.output
    if output and any(same_file(output, path) for path in inputs):
        _warn(f"will not write over an input: {output}")
        return 2
    try:
        report = compare_files(
            *inputs,
            arguments.level and Level(arguments.level),
            _warn,
            notation=arguments.notation,
            predictions_notation=arguments.predictions_notation,
        )
    except (UnreadableError, OSError) as error:
        _warn(str(error))
        return 1
    for reason, count in report.left_out.items():
        _warn(f"left out {count:,} {reason}")
    if not report.evaluation.n:
        _warn("no print is left to compare")
        return 1
    if output:
        try:
            export(report, output)
        except (OSError, ValueError) as error:
            _warn(f"cannot write {output}: {getattr(error, 'strerror', None) or error}")
            return 2
    if arguments.format or not output:
        sys.stdout.write(to_json(report) if arguments.format == "json" else to_text(report))
        sys.stdout.flush()
    return 0


def _code(text: str) -> str:
    return text.lower().replace("-", "_")


def _warn(text: str) -> None:
    from fingerclass_gui.report.wording import printable

    print(f"fingerclass: {printable(text)}", file=sys.stderr)
