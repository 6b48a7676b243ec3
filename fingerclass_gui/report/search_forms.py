"""The search experiment as text, as JSON, and as tables of numbers."""

import json

from fingerclass_gui import __version__
from fingerclass_gui.evaluation.searches import Outcome
from fingerclass_gui.report.search_results import SearchReport
from fingerclass_gui.report.tables import Cell, Table
from fingerclass_gui.report.text import aligned


def to_text(report: SearchReport) -> str:
    parts = (
        aligned([[report.title], [report.subtitle]], str.ljust),
        aligned(report.table + report.intervals, str.rjust),
        aligned(report.facts, str.ljust),
    )
    return "\n\n".join(parts) + "\n"


def to_json(report: SearchReport) -> str:
    strategies = {
        outcome.strategy: {key: value for key, _, value in _figures(outcome)}
        | {
            "cmc": outcome.cmc.tolist(),
            "det": {k: v.tolist() for k, v in vars(outcome.det).items()},
        }
        for outcome in report.outcomes
    }
    record = {key: value for key, value in vars(report).items() if key != "outcomes"}
    record |= {"version": __version__, "strategies": strategies}
    return json.dumps(record, allow_nan=False) + "\n"


def figures_table(report: SearchReport) -> Table:
    rows = zip(*map(_figures, report.outcomes), strict=True)
    return [
        ["Figure (rates are from 0 to 1)", *(each.strategy.words for each in report.outcomes)],
        *([row[0][1], *(value for _, _, value in row)] for row in rows),
    ]


def sheets(report: SearchReport) -> dict[str, Table]:
    det: Table = [["Strategy", "Threshold", "FMR", "FNMR"]]
    for outcome in report.outcomes:
        points = zip(outcome.det.thresholds, outcome.det.fmr, outcome.det.fnmr, strict=True)
        det += [[outcome.strategy.words, *map(float, point)] for point in points]
    ranks = enumerate(zip(*(each.cmc.tolist() for each in report.outcomes), strict=True), 1)
    names = [each.strategy.words for each in report.outcomes]
    return {
        "Figures": figures_table(report),
        "DET": det,
        "CMC": [["Rank", *names], *([rank, *shares] for rank, shares in ranks)],
        "Record": [["Record", report.subtitle], *report.facts],
    }


def _figures(outcome: Outcome) -> list[tuple[str, str, Cell]]:
    """Each figure's key, name and value."""
    return [
        ("tmr", "TMR", outcome.tmr.value),
        ("fmr", "FMR", outcome.fmr),
        ("tnmr", "TNMR", outcome.tnmr),
        ("fnmr", "FNMR", outcome.fnmr),
        ("search_ms", "Average search time, ms", 1000 * outcome.seconds),
        ("share_searched", "Share searched", outcome.searched),
        ("rank_1", "Rank-1", outcome.rank_1.value),
        ("eer", "EER", outcome.eer),
        ("tmr_low", "TMR, 95% interval, from", outcome.tmr.low),
        ("tmr_high", "TMR, 95% interval, to", outcome.tmr.high),
        ("rank_1_low", "Rank-1, 95% interval, from", outcome.rank_1.low),
        ("rank_1_high", "Rank-1, 95% interval, to", outcome.rank_1.high),
        ("genuine", "Genuine comparisons", outcome.tmr.n),
        ("true_matches", "True matches", outcome.tmr.right),
        ("skipped_mates", "Mates skipped", outcome.skipped_mates),
        ("impostors", "Impostor comparisons", outcome.impostors),
        ("false_matches", "False matches", outcome.false_matches),
    ]
