"""A case of 100,000 prints against one of 1,000, in the real window and on the command line.

    python -m benchmarks.large_case [--folder FOLDER] [--add 2000] [--only JOB...]

The cases are kept in FOLDER for the next run. Each job runs in a process of its own.
Times are by the clock, in ms, from the click or key to the end of the painting that follows.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = 1000, 100_000
RUNS = {"start": 5, "browse": 5, "work": 1, "add": 1, "commands": 1}  # a figure is their median
READ_ONLY = "start", "browse"  # the other jobs run on a copy


def measure(job: str, case: Path, to_add: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory(dir=case.parent) as scratch:
        if job not in READ_ONLY:
            case = Path(shutil.copy(case, scratch))
            os.sync()  # or the first commit would wait for the whole copy
        if job == "commands":
            return commands(case)
        homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), scratch)
        call = [sys.executable, "-m", "benchmarks.large_window", job, str(case), str(to_add)]
        output = subprocess.check_output([*call, str(time.time())], env=os.environ | homes)
        return dict(json.loads(output))


def commands(case: Path) -> dict[str, float]:
    sample = str(next(Path("resources/samples").glob("*.png")))
    figures = {}
    for job, *rest in (
        ["add", sample],
        ["export"],
        ["tenprint"],
        ["history"],
        ["verify"],
        ["reindex"],
    ):
        start = time.perf_counter()
        call = [sys.executable, "-m", "fingerclass_gui", "case", job, str(case), *rest]
        child = subprocess.Popen(call, stdout=subprocess.DEVNULL)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        assert child.returncode == 0
        figures[f"case {job}"] = 1000 * (time.perf_counter() - start)
        figures[f"case {job}, peak MB"] = usage.ru_maxrss / 1000
    return figures


def main() -> None:
    from benchmarks.made_case import make_case

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "large-cases"))
    parser.add_argument("--add", type=int, default=2000, help="real-size prints to add")
    parser.add_argument("--only", nargs="+", choices=RUNS, default=RUNS)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    cases = [arguments.folder / f"{size}.fpcase" for size in SIZES]
    for size, case in zip(SIZES, cases, strict=True):
        if not case.exists():
            make_case(case, size)
    print(f"{'':<44}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>8}")
    for job in arguments.only:
        runs = [[measure(job, case, arguments.add) for case in cases] for _ in range(RUNS[job])]
        small, large = (
            {name: statistics.median(run[name] for run in own) for name in own[0]}
            for own in zip(*runs, strict=True)
        )
        for name in small:
            ratio = large[name] / small[name]
            print(f"{name:<44}{small[name]:>10,.1f}{large[name]:>10,.1f}{ratio:>8.1f}", flush=True)


if __name__ == "__main__":
    main()
