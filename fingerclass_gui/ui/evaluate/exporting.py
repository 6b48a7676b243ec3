"""Saving a matrix with its figures."""

from functools import partial

from fingerclass_gui.report.export import FORMATS, export
from fingerclass_gui.report.results import Report
from fingerclass_gui.ui.files import Files


def export_results(files: Files, report: Report) -> None:
    files.export_as(f"results-{report.evaluation.level}", FORMATS, partial(export, report))
