"""`fingerclass report`."""

import argparse

from fingerclass_gui.cli.arguments import ENDINGS, WrongCallError

__all__ = ["ENDINGS", "run"]


def run(arguments: argparse.Namespace) -> int:
    from fingerclass_gui.cli import report_jobs

    try:
        return report_jobs.write(arguments)
    except report_jobs.WrongCallError as error:
        raise WrongCallError(str(error)) from error
