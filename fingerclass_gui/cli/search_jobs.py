"""The jobs of `fingerclass search` that compare prints. Each returns the exit status."""

import csv
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from itertools import repeat
from pathlib import Path

from fingerclass_gui.batch.templates import Made, Purpose, make_files
from fingerclass_gui.casework import searching
from fingerclass_gui.casework.searching.experiment import PAPERS_IMPRESSIONS
from fingerclass_gui.casework.searching.listing import (
    QUERY_KEYS,
    Asked,
    Row,
    query_rows,
    scale_notes,
)
from fingerclass_gui.casework.searching.pairs import score_pairs
from fingerclass_gui.casework.searching.querying import warnings_on
from fingerclass_gui.casework.searching.shelving import open_for_search
from fingerclass_gui.cli import search_gallery
from fingerclass_gui.cli.search_gallery import images_in, print_words
from fingerclass_gui.cli.search_output import open_output, write_rows
from fingerclass_gui.cli.terminal import progress_bar, warn
from fingerclass_gui.formats.folders import passed_over
from fingerclass_gui.formats.spreadsheets import as_text
from fingerclass_gui.provenance import template_digest
from fingerclass_gui.report.search_forms import to_json, to_text
from fingerclass_gui.report.text import aligned, printable
from fingerclass_gui.search.matcher import THRESHOLD
from fingerclass_gui.search.template import Template

CAUTION = "These are candidates for an examiner to compare. A score is no identification."


def _query(arguments: Namespace) -> int:
    rows: list[Row] = []
    tables: list[str] = []
    problems: list[str] = []
    with progress_bar() as show:
        gallery = open_for_search(arguments.gallery, jobs=arguments.jobs, progress=show)
    with gallery:
        if gallery.stale(template_digest()):
            warn(
                f"{gallery.path.name} has templates of another version, and cannot be written to "
                "now. They are made again for each search, until one is run where it can."
            )
        with progress_bar() as show:
            searching.shelve(gallery, jobs=arguments.jobs, progress=show)
        twins = {print_.pixel_hash: id_ for id_, print_ in gallery.prints.items()}
        for name, sha256, made in _prints(arguments, Purpose.QUERY, problems):
            warn(*(f"{name}: {warning}" for warning in warnings_on(made)))
            if twin := twins.get(made.pixel_hash):
                warn(f"{name}: This very image is enrolled, as print {twin}.")
            found = searching.query(gallery, made.probe, arguments.strategy, top=arguments.top)
            asked = Asked(name, sha256, made.source.ppi, gallery.path.name, gallery.head.hash)
            rows += query_rows(asked, found, scale_notes(found), impressions=1)
            tables.append(_table(name, found))
    if tables:
        write_rows(arguments, QUERY_KEYS, rows, "\n\n".join([*tables, CAUTION]))
    return int(bool(problems))


def _table(probe: str, found: searching.Candidates) -> str:
    lines = [["Rank", "Score", "Print", "Subject", "Finger", "File", ""]]
    for each in found.candidates:
        best = each.impressions[0]
        remarks = [f"probe at {best.probe_ppi:g} ppi"] if found.scales[1:] else []
        remarks += ["below the threshold"] * (each.score < found.threshold)
        words = print_words(best.print)
        lines.append([str(each.rank), f"{each.score:.1f}", *words, ", ".join(remarks)])
    notes = "".join(f"{note}\n" for note in scale_notes(found))
    return (
        f"{printable(probe)}\n{found.strategy.words}: compared with {found.compared:,} of "
        f"{found.total:,} prints ({found.share:.1%}). The threshold is {found.threshold:g}.\n"
        f"{notes}"
    ) + (aligned(lines, str.ljust) if found.candidates else "No candidates.")


def _compare(arguments: Namespace) -> int:
    problems: list[str] = []
    prints = list(_prints(arguments, Purpose.SCORES, problems))
    if guessed := sum(made.source.ppi_source.is_guess for _, _, made in prints):
        warn(
            f"Prints whose resolution is a guess: {guessed:,}. If it is wrong, their mates "
            "score as strangers: give --ppi."
        )
    if prints:
        names = [as_text(name) for name, _, _ in prints]
        templates = [Template.from_bytes(made.template) for _, _, made in prints]
        with open_output(arguments) as stream:
            writer = csv.writer(stream, lineterminator="\n")
            writer.writerow(("a", "b", "score"))
            with closing(score_pairs(templates, arguments.jobs)) as answers:
                for at, scores in enumerate(answers):
                    words = map("{:.4f}".format, scores.tolist())
                    writer.writerows(zip(repeat(names[at]), names[at + 1 :], words))
    return int(bool(problems))


def _prints(
    arguments: Namespace, purpose: Purpose, problems: list[str]
) -> Iterator[tuple[str, str, Made]]:
    """Each print's name, file's hash and template. Failures are reported, and put in `problems`."""
    files = images_in(arguments.paths)
    answers = make_files(files, purpose, arguments.ppi, arguments.jobs)
    with progress_bar() as show, closing(answers):
        for done, answer in enumerate(answers, 1):
            warn(*(f"{answer.file}: {problem}" for problem in answer.problems))
            problems += answer.problems
            yield from ((answer.name_of(made), answer.sha256, made) for made in answer.prints)
            show(done, len(files))


def _evaluate(arguments: Namespace) -> int:
    output, (first, *rest) = arguments.output, arguments.paths
    if output and output.suffix.lower() not in searching.SEARCH_FORMATS:
        arguments.refuse(f"FILE must end in one of {', '.join(searching.SEARCH_FORMATS)}")
    if (has_gallery := searching.is_gallery(first)) and arguments.enrol:
        arguments.refuse("--enrol is for a folder: all of a gallery is enrolled")
    naming = searching.ByLabels(arguments.labels) if arguments.labels else searching.BY_NAME
    warn(*passed_over(arguments.paths))
    options = {"ppi": arguments.ppi, "jobs": arguments.jobs}
    options["threshold"] = arguments.threshold or THRESHOLD
    with progress_bar() as options["progress"]:
        if has_gallery:
            show = options["progress"]
            with open_for_search(Path(first), jobs=arguments.jobs, progress=show) as gallery:
                report = searching.experiment_on_gallery(gallery, rest or None, naming, **options)
        else:
            options["enrolled"] = arguments.enrol or PAPERS_IMPRESSIONS
            report = searching.experiment_on_files(arguments.paths, naming, **options)
    warn(*report.problems, *(f"left out {n:,} {reason}" for reason, n in report.left_out.items()))
    if arguments.format or not output:
        sys.stdout.write(to_json(report) if arguments.format == "json" else to_text(report))
    if output:
        searching.export(report, output)
    return int(bool(report.problems))


JOBS = {
    "enrol": search_gallery.enrol,
    "remove": search_gallery.remove,
    "list": search_gallery.list_prints,
    "verify": search_gallery.verify,
    "history": search_gallery.history,
    "query": _query,
    "compare": _compare,
    "evaluate": _evaluate,
}
