"""`fingerclass selftest`: check this installation, and write the record."""

from argparse import Namespace

from fingerclass_gui.cli.terminal import progress_bar, warn
from fingerclass_gui.diagnostics.selftest import run_selftest
from fingerclass_gui.saving import save_bytes


def run(arguments: Namespace) -> int:
    """Run the checks, write their record, and return the exit status."""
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
