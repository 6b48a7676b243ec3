"""The grammar of `fingerclass search`. It imports nothing heavy, so that --help answers at once."""

import argparse
import math
import sys
from collections.abc import Callable
from pathlib import Path

from fingerclass_gui.cli.values import checked, count, ppi
from fingerclass_gui.domain.errors import CaseError, UnreadableError
from fingerclass_gui.domain.search import DEFAULT_STRATEGY, Strategy

Parser = argparse.ArgumentParser

_PRINTS = "image files, and folders to walk"
_LABELS = "CSV or XLSX with the columns file, and subject or finger"


def add_arguments(parser: Parser) -> None:
    parser.epilog = "A search offers candidates. Only an examiner can identify a print."
    jobs = parser.add_subparsers(dest="job", required=True, metavar="JOB")

    def job(name: str, words: str, *options: Callable[[Parser], object]) -> Parser:
        statuses = "Exit status: 0; 1 if a file could not be used; 2 for a wrong call."
        one = jobs.add_parser(name, help=words, description=words, epilog=statuses)
        one.set_defaults(refuse=one.error, output=None, format=None, labels=None, gallery=None)
        one.set_defaults(paths=[])
        for add_options in options:
            add_options(one)
        return one

    enrol = job("enrol", "put prints into a gallery, which is made if need be", _gallery, _prints)
    add = enrol.add_mutually_exclusive_group(required=True).add_argument
    add("--subject", type=_subject, metavar="NAME", help="whose prints they all are")
    add("--labels", type=Path, metavar="TABLE", help=_LABELS)
    add("--from-names", action="store_true", help="101_3 is of finger 101; SD4's names work too")
    _finger_and_examiner(enrol)

    remove = job("remove", "erase prints from a gallery for good", _gallery)
    add = remove.add_mutually_exclusive_group(required=True).add_argument
    add("--subject", type=_subject, metavar="NAME", help="all of this subject's prints")
    add(
        "--print",
        type=count,
        nargs="+",
        dest="ids",
        metavar="N",
        help="these, as list numbers them",
    )
    _finger_and_examiner(remove)
    remove.add_argument("--reason", default="", metavar="TEXT", help="stays in the history")

    job("list", "list a gallery's prints", _gallery, _listing)

    add = job("query", "rank candidates for each print", _gallery, _prints, _listing).add_argument
    strategy = f"which part of the gallery is searched (default: {DEFAULT_STRATEGY})"
    choices = [each.value for each in Strategy]
    add("--strategy", type=str.lower, choices=choices, default=DEFAULT_STRATEGY, help=strategy)
    add("--top", type=count, default=10, metavar="N", help="fingers to list (default: 10)")

    job("compare", "score every pair of prints, as CSV: a,b,score", _prints, _output)
    _experiment(job("evaluate", "measure the four strategies on prints of known fingers", _reading))
    job("verify", "check a gallery's hashes and its chain", _gallery)
    job("history", "list who did what to a gallery and when, as JSON lines", _gallery)


def run(arguments: argparse.Namespace) -> int:
    from fingerclass_gui.cli.search_jobs import JOBS, check_output
    from fingerclass_gui.cli.terminal import warn
    from fingerclass_gui.workers.child import use_one_thread

    use_one_thread()
    check_output(arguments)
    try:
        status = JOBS[arguments.job](arguments)
        sys.stdout.flush()
    except (CaseError, UnreadableError) as error:
        warn(str(error))
        return 1
    except BrokenPipeError:
        raise
    except OSError as error:
        warn(f"cannot write {arguments.output or 'the results'}: {error.strerror}")
        return 2
    return status


def _experiment(parser: Parser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help=f"{_PRINTS}; a gallery; or a gallery, then probes")
    add("--labels", type=Path, metavar="TABLE", help=f"{_LABELS} (default: the files' names)")
    add("--enrol", type=count, metavar="N", help="impressions of each finger to enrol (default: 3)")
    add("--threshold", type=checked(_score), metavar="T", help="default: the matcher's own")
    shown = "for standard output (default: table, or nothing with --output)"
    add("--format", type=str.lower, choices=("table", "json"), help=shown)
    add("--output", type=Path, metavar="FILE", help="a .pdf, .xlsx, .csv, .json, .png or .txt file")


def _gallery(parser: Parser) -> None:
    parser.add_argument("gallery", type=Path, metavar="GALLERY", help="the .fpgallery file")


def _prints(parser: Parser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help=_PRINTS)
    _reading(parser)


def _reading(parser: Parser) -> None:
    add = parser.add_argument
    add("--ppi", type=ppi, metavar="N", help="pixels per inch, overriding the files' own")
    add("--jobs", type=count, metavar="N", help="processes (default: as many as pay off)")


def _finger_and_examiner(parser: Parser) -> None:
    add, finger = parser.add_argument, 'with --subject: 1 to 10, or words such as "left index"'
    add("--finger", type=checked(_position), metavar="POSITION", help=finger)
    add("--examiner", default="", metavar="NAME", help="for the history (default: your login)")


def _listing(parser: Parser) -> None:
    shown = "default: by FILE's ending, else table"
    parser.add_argument("--format", type=str.lower, choices=("table", "csv", "jsonl"), help=shown)
    _output(parser)


def _output(parser: Parser) -> None:
    words = "write here, not to standard output"
    parser.add_argument("--output", type=Path, metavar="FILE", help=words)


def _score(word: str) -> float:
    if not 0 < float(word) < math.inf:
        raise ValueError("The threshold must be a number above 0.")
    return float(word)


def _position(word: str) -> int | None:
    from fingerclass_gui.domain.search import parse_position

    return parse_position(word)


@checked
def _subject(word: str) -> str:
    from fingerclass_gui.domain.search import Finger

    return Finger(word).subject
