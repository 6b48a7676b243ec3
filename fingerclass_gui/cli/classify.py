"""`fingerclass classify`."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TextIO

import cv2
from tqdm import tqdm

from fingerclass_gui.api import Settings, Status, classify_files, find_files
from fingerclass_gui.batch.pool import jobs_for
from fingerclass_gui.cli.paths import same_file
from fingerclass_gui.domain.prints import NOTHING_STORED
from fingerclass_gui.formats.listings import LISTINGS, name_of
from fingerclass_gui.formats.originals import is_protected

_FORMAT_BY_SUFFIX = {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl"}


def run(
    paths: Sequence[str],
    settings: Settings,
    listing: str | None = None,
    output: Path | None = None,
    jobs: int | None = None,
) -> int:
    """Classify, write the results, and return the exit status."""
    files = list(find_files(paths))
    if not files:
        print(f"fingerclass: found no images in {', '.join(paths)}", file=sys.stderr)
    if output and (is_protected(output) or any(same_file(output, path) for path in paths)):
        print(
            f"fingerclass: will not write over an image, a case or an input: {output}",
            file=sys.stderr,
        )
        return 2
    if output and output.exists() and not any(map(os.path.exists, files)):
        print(f"fingerclass: there is nothing to read, so {output} is kept", file=sys.stderr)
        return 1
    listing = listing or _FORMAT_BY_SUFFIX.get(output.suffix.lower() if output else "", "table")
    try:
        with _open(output) if output else nullcontext(sys.stdout) as stream:
            failed = _write(files, settings, jobs or jobs_for(len(files)), listing, stream)
            stream.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        target = output or "the results"
        print(f"fingerclass: cannot write {target}: {error.strerror}", file=sys.stderr)
        return 2
    return 1 if failed else 0


def _open(output: Path) -> TextIO:
    return output.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def _write(files: list[str], settings: Settings, jobs: int, listing: str, stream: TextIO) -> bool:
    cv2.setNumThreads(1)  # a print is too small to share out; files are shared out instead
    write, on_screen, failed = LISTINGS[listing](stream), stream.isatty(), False
    warned: set[str] = set()
    bar = tqdm(total=len(files), unit="file", leave=False, disable=None)
    with bar, closing(classify_files(files, settings, jobs)) as results:
        for result in results:
            with tqdm.external_write_mode() if on_screen else nullcontext():
                write(result)
            if result.status is Status.ERROR:
                failed = True
                if not (on_screen and listing == "table"):
                    bar.write(f"fingerclass: {name_of(result)}: {result.error}", file=sys.stderr)
            if (result.source or result).index == 0:
                warned.clear()
                bar.update()
            stored = result.source.stored if result.source else NOTHING_STORED
            for warning in stored.notes:
                if warning not in warned:  # once for all the prints that it is true of
                    warned.add(warning)
                    bar.write(f"fingerclass: {name_of(result)}: {warning}", file=sys.stderr)
    return failed
