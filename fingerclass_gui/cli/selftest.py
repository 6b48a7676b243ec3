"""`fingerclass selftest`. It imports nothing heavy until it runs, so --help answers at once."""

import argparse
from pathlib import Path

ENDINGS = ".txt", ".json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0; 1 if a check failed; 2 for a wrong call."
    add = parser.add_argument
    output = "a new .txt or .json file for the record (default: standard output)"
    add("--output", "-o", type=_new_file, metavar="FILE", help=output)
    add("--examiner", default="", metavar="NAME", help="who runs it, for the record")


def run(arguments: argparse.Namespace) -> int:
    """Run the checks, write their record, and return the exit status."""
    from fingerclass_gui.cli.terminal import progress_bar, warn
    from fingerclass_gui.diagnostics.selftest import run_selftest
    from fingerclass_gui.saving import save_bytes

    with progress_bar("check") as show:
        record = run_selftest(arguments.examiner, show)
    if output := arguments.output:
        try:
            save_bytes(output, record.to_bytes(output.suffix), replace=False)
        except OSError as error:
            print(record.to_text(), end="")
            warn(f"cannot write {output}: {error.strerror}")
            return 1 if record.failed else 2
        for outcome in record.failed:
            print(f"FAIL  {outcome.check}: {outcome.found}")
        print(f"{record.result} The record is {output}")
    else:
        print(record.to_text(), end="")
    return int(bool(record.failed))


def _new_file(word: str) -> Path:
    path = Path(word)
    if path.suffix.lower() not in ENDINGS:
        raise argparse.ArgumentTypeError(f"its name must end in {' or '.join(ENDINGS)}")
    if path.exists():
        raise argparse.ArgumentTypeError(f"{word} exists, and a record is never replaced")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
    return path
