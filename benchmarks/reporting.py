"""What a case report costs beside classifying: `python -m benchmarks.reporting FOLDER COUNT`.

It takes the first COUNT files in FOLDER. Times are this process's CPU time. It needs Linux.
"""

import itertools
import resource
import sys
import tempfile
import time
from pathlib import Path

from fingerclass_gui import api
from fingerclass_gui.case.reports import write_report


def main(folder: str, count: str) -> None:
    files = itertools.islice(api.find_files(folder), int(count))
    with tempfile.TemporaryDirectory() as scratch, api.Case.create(f"{scratch}/a.fpcase") as case:
        start = time.process_time()
        list(api.add_files(case, files))
        adding, path = time.process_time() - start, Path(scratch) / "a.pdf"
        prints = len(write_report(case, path).prints)
        writing = time.process_time() - start - adding
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{prints} prints: {1000 * writing / prints:.0f} ms each, {writing / adding:.1f} times"
            f" as long as adding them; PDF {path.stat().st_size / 2**20:.0f} MB; peak {peak:.0f} MB"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
