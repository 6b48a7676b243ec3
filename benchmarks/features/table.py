"""The timings as a Markdown table."""

from collections.abc import Iterator

from benchmarks.features.clock import Job, Timing
from benchmarks.features.inputs import WORDS

INTERFACES = {"python": "Python", "commands": "command", "window": "window"}
SIZES = "S", "M", "L"
NOTICED_S = 0.2  # a window that takes no input for longer is felt to hang

Runs = list[dict[Job, Timing]]  # one for each size


def table(results: dict[str, dict[str, Runs]]) -> str:
    """`results` are by kind of input, then by interface."""
    heads = ["job", *(f"{words} {size}" for words in INTERFACES.values() for size in SIZES)]
    rows = [heads, ["---", *["--:"] * len(heads[1:])]]
    for kind, by_interface in results.items():
        rows.append([f"**{WORDS[kind]}**", *[""] * len(heads[1:])])
        rows += ([job, *_cells(job, by_interface)] for job in by_interface["python"][0])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cells(job: Job, by_interface: dict[str, Runs]) -> Iterator[str]:
    python = [run[job].seconds for run in by_interface["python"]]
    for interface in INTERFACES:
        runs = by_interface[interface]
        for size in range(len(SIZES)):
            if size < len(runs) and job in runs[size]:
                seconds, stall = runs[size][job]
                ratio = seconds / python[0 if interface == "python" else size]
                yield f"{_figure(seconds)} ({_figure(ratio)}x)" + f" **{stall:.1f}**" * (
                    stall > NOTICED_S
                )
            else:
                yield "-"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"
