"""A case of 100,000 prints against one of 1,000, in the real window and on the command line.

    python -m benchmarks.large_case [--folder FOLDER] [--add 2000] [--only JOB...] [--against DIR]

With --against, the large case is instead timed in turn with that of another checkout, which has its
own .venv and runs its own benchmark.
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
from typing import NamedTuple

SIZES = 1000, 100_000
# A figure is the median of these runs.
RUNS = {"start": 5, "browse": 5, "work": 3, "holds": 1, "add": 1, "commands": 1}
READ_ONLY = "start", "browse"  # the other jobs run on a copy


class Subject(NamedTuple):
    """A case, with the checkout and the Python that are timed on it."""

    title: str
    case: Path
    size: int
    checkout: Path = Path()
    python: str = sys.executable


def make(subject: Subject) -> None:
    code = "import sys, pathlib, benchmarks.made_case as made\n"
    code += "made.make_case(pathlib.Path(sys.argv[1]), int(sys.argv[2]))"
    call = [subject.python, "-c", code, str(subject.case), str(subject.size)]
    subprocess.run(call, cwd=subject.checkout, check=True)


def measure(job: str, subject: Subject, to_add: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory(dir=subject.case.parent) as scratch:
        if job not in READ_ONLY:
            subject = subject._replace(case=Path(shutil.copy(subject.case, scratch)))
            os.sync()  # or the first commit would wait for the whole copy
        if job == "commands":
            return commands(subject)
        homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), scratch)
        call = [subject.python, "-m", "benchmarks.large_window", job, str(subject.case)]
        call += [str(to_add), str(time.time())]
        output = subprocess.check_output(call, env=os.environ | homes, cwd=subject.checkout)
        return dict(json.loads(output))


def commands(subject: Subject) -> dict[str, float]:
    sample = str(next(Path("resources/samples").glob("*.png")))
    figures = {}
    for job, *rest in (["add", sample], ["export"], ["tenprint"], ["verify"], ["reindex"]):
        start = time.perf_counter()
        call = [subject.python, "-m", "fingerclass_gui", "case", job, str(subject.case), *rest]
        child = subprocess.Popen(call, stdout=subprocess.DEVNULL, cwd=subject.checkout)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        assert child.returncode == 0
        figures[f"case {job}"] = 1000 * (time.perf_counter() - start)
        figures[f"case {job}, peak MB"] = usage.ru_maxrss / 1000
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "large-cases"))
    parser.add_argument("--add", type=int, default=2000, help="real-size prints to add")
    parser.add_argument("--only", nargs="+", choices=RUNS, default=RUNS)
    parser.add_argument("--against", type=Path, help="another checkout")
    arguments = parser.parse_args()
    (folder := arguments.folder.absolute()).mkdir(exist_ok=True)
    subjects = [Subject(f"{size:,}", folder / f"{size}.fpcase", size) for size in SIZES]
    if other := arguments.against:
        python = str(other.absolute() / ".venv/bin/python")
        subjects[0] = Subject("other", folder / "other.fpcase", SIZES[1], other, python)
    for subject in subjects:
        if not subject.case.exists():
            make(subject)
    print(f"{'':<44}{subjects[0].title:>10}{subjects[1].title:>10}{'ratio':>8}")
    for job in arguments.only:
        runs = [[measure(job, one, arguments.add) for one in subjects] for _ in range(RUNS[job])]
        first, second = (
            {name: statistics.median(run[name] for run in own) for name in own[0]}
            for own in zip(*runs, strict=True)
        )
        for name in (name for name in first if name in second):
            ratio = second[name] / first[name]
            print(f"{name:<44}{first[name]:>10,.1f}{second[name]:>10,.1f}{ratio:>8.2f}", flush=True)


if __name__ == "__main__":
    main()
