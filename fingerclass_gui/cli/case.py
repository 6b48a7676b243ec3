"""The grammar of `fingerclass case`. It imports nothing heavy, so that --help answers at once."""

import argparse
import sys
from pathlib import Path

from fingerclass_gui.cli.values import add_notation
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.settings import Method


def add_arguments(parser: argparse.ArgumentParser) -> None:
    jobs = parser.add_subparsers(dest="job", required=True, metavar="JOB")

    def job(name: str, words: str) -> argparse.ArgumentParser:
        one = jobs.add_parser(name, help=words, description=words)
        one.add_argument("case", type=Path, metavar="CASE", help="the case file")
        return one

    prints = "image files, and folders to walk"
    job("create", "make a new case").add_argument("paths", nargs="*", metavar="PATH", help=prints)
    add = job("add", "copy prints into it").add_argument
    add("paths", nargs="+", metavar="PATH", help=prints)
    add("--method", type=str.lower, choices=[*map(str, Method)], help="make this the case's method")
    importing = job("import", "import ground truth")
    add_notation(importing, "--notation", "the labels")
    add = importing.add_argument
    add("labels", type=Path, metavar="LABELS", help="a CSV or XLSX file, or a folder")
    add("--name", help="what to call these labels (default: the file's name)")
    add = job("export", "write the labels as CSV").add_argument
    add("--rater", metavar="NAME", help="only this examiner's or import's, or: adjudicated")
    add("--output", type=Path, metavar="FILE", help="write here, not to standard output")
    package = job("package", "write a blind package for another computer")
    add = package.add_mutually_exclusive_group(required=True).add_argument
    add("package", nargs="?", type=Path, metavar="PACKAGE", help="the new file")
    add("--preview", type=Path, metavar="FOLDER", help="only save its pictures, in a new folder")
    chosen = "send just the pictures that lie in this preview's folder named send"
    package.add_argument("--as-previewed", type=Path, metavar="FOLDER", help=chosen)
    add = job("merge", "take in a blind package's labels").add_argument
    add("package", type=Path, metavar="PACKAGE", help="the package, once it is labelled")
    panel = job("panel", "say or set whose labels make the adjudicated truth")
    add = panel.add_mutually_exclusive_group().add_argument
    add("examiners", nargs="*", default=[], metavar="NAME", help="two or more examiners")
    add("--first", action="store_true", help="the first to label each print, as by default")
    add = job("tenprint", "give each subject's NCIC code and Henry primary").add_argument
    add("--subject", metavar="NAME", help="only this subject, or this card's file name")
    add("--format", choices=["table", "jsonl"], default="table", help="(default: table)")
    job("verify", "check the hashes, the chain and the index")
    job("reindex", "make the index anew from the history")
    job("history", "list who did what and when, as JSON lines")


def run(arguments: argparse.Namespace) -> int:
    from fingerclass_gui.cli.case_jobs import JOBS

    try:
        return JOBS[arguments.job](arguments)
    except (CaseError, UnreadableError) as error:
        print(f"fingerclass: {error}", file=sys.stderr)
        return 1
