"""`fingerclass case`."""

import argparse

from fingerclass_gui.cli.case_jobs import JOBS


def run(arguments: argparse.Namespace) -> int:
    return JOBS[arguments.job](arguments)
