"""`fingerclass evaluate`: compare a file of predictions with a file of true labels."""

import sys
from argparse import Namespace

from fingerclass_gui.cli.arguments import WrongCallError
from fingerclass_gui.cli.terminal import warn
from fingerclass_gui.domain.labels import Level
from fingerclass_gui.formats.exports import same_file
from fingerclass_gui.report.evaluation import to_json, to_text
from fingerclass_gui.report.export import export
from fingerclass_gui.report.label_files import compare_files


def run(arguments: Namespace) -> int:
    """Compare, write the results, and return the exit status."""
    inputs, output = (arguments.truth, arguments.predictions), arguments.output
    if output and any(same_file(output, path) for path in inputs):
        raise WrongCallError(f"will not write over an input: {output}")
    level = Level(arguments.level) if arguments.level else None
    notations = {key: getattr(arguments, key) for key in ("notation", "predictions_notation")}
    try:
        report = compare_files(*inputs, level, warn, **notations)
    except OSError as error:
        warn(str(error))
        return 1
    for reason, count in report.left_out.items():
        warn(f"left out {count:,} {reason}")
    if not report.evaluation.n:
        warn("no print is left to compare")
        return 1
    if output:
        try:
            export(report, output)
        except (OSError, ValueError) as error:
            warn(f"cannot write {output}: {getattr(error, 'strerror', None) or error}")
            return 2
    if arguments.format or not output:
        sys.stdout.write(to_json(report) if arguments.format == "json" else to_text(report))
        sys.stdout.flush()
    return 0
