"""`fingerclass report`. It imports nothing heavy until it runs, so --help answers at once."""

import argparse
import sys
from pathlib import Path

from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.settings import Method

ENDINGS = {"pdf": (".pdf",), "efs": (".an2", ".an2k", ".eft", ".ebts", ".nist", ".lff", ".lffs")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0; 1 if something could not be read or written; 2 for a wrong call."
    )
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a case, or image files and folders")
    output = "a .pdf report, or a .an2 transaction of one print"
    add("--output", "-o", required=True, type=Path, metavar="FILE", help=output)
    add("--format", type=str.lower, choices=tuple(ENDINGS), help="default: by FILE's ending")
    which = parser.add_mutually_exclusive_group().add_argument
    which("--print", metavar="PRINT", help="only this print, by its number from 1 or its name")
    card = "only a tenprint: this subject's, or the only one"
    which("--card", nargs="?", const="", metavar="SUBJECT", help=card)
    add("--examiner", metavar="NAME", help="who makes it; a case records that they have seen it")
    add("--method", help=f"for files: {', '.join(Method)} or a model file (default: auto)")
    add("--ppi", type=float, metavar="N", help="for files: pixels per inch, overriding their own")


def run(arguments: argparse.Namespace) -> int:
    """Write the report, and return the exit status."""
    from fingerclass_gui.cli.report_jobs import WrongCallError, write
    from fingerclass_gui.report.wording import printable

    try:
        return write(arguments)
    except (CaseError, UnreadableError, WrongCallError) as error:
        print(f"fingerclass: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, WrongCallError) else 1
