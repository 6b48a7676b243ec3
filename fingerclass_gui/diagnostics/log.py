"""The log of unexpected errors, and the trace of a native crash.

An error is logged by its kind and its place in the code. Its message is kept only where that
speaks of code, since any other can quote a file's name, a person's, or a label.
"""

import contextlib
import faulthandler
import logging
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

from fingerclass_gui import __version__, saving

MAX_BYTES, OLDER_FILES = 500_000, 3  # some hundreds of errors a file
REPEAT_S = 60.0  # an error is logged once in this time, so that a flood cannot bury its cause
_CODE_ERRORS = (AttributeError, ImportError, NameError, RecursionError, ZeroDivisionError)

_log = logging.getLogger("fingerclass")
_log.propagate = False
_log.addHandler(logging.NullHandler())
_logged_at: dict[str, float] = {}


def log_file() -> Path:
    return user_log_path("FingerClass", appauthor=False) / "fingerclass.log"


def start_logging() -> None:
    """From now on, log every error that nothing catches. With no place for a log, carry on."""
    path = log_file()
    with contextlib.suppress(OSError):
        saving.make_private_folder(path.parent)
        handler = RotatingFileHandler(path, "a", MAX_BYTES, OLDER_FILES, "utf-8", delay=True)
        handler.setFormatter(logging.Formatter(f"%(asctime)s {__version__} %(message)s"))
        _log.addHandler(handler)
        _log.setLevel(logging.INFO)
        # A file of its own: it must stay open, and the log is renamed when it rotates.
        with saving.open_in_place(path.with_name("crashes.log"), append=True, private=True) as file:
            faulthandler.enable(os.dup(file.fileno()))
    on_error(_point_to_log)


def on_error(then: Callable[[str], object]) -> None:
    """Log and print each uncaught error of any thread, and give `then` its description there."""

    def caught(error: BaseException | None) -> None:
        if error is not None:
            sys.__excepthook__(type(error), error, error.__traceback__)
        if isinstance(error, Exception):
            then(_record(error))

    sys.excepthook = lambda _, error, __: caught(error)
    threading.excepthook = lambda failure: caught(failure.exc_value)


def log_event(event: str) -> None:
    """Log an event. It must be in the program's own words, with nothing of the user's in them."""
    _log.info(event)


def describe(error: BaseException) -> str:
    """The error and its causes, with modules for paths, since a path can hold a login."""
    lines: list[str] = []
    seen: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in seen:
        heading = f"{type(link).__name__}{_harmless_words(link)}"
        lines.append(f"caused by {heading}" if seen else heading)
        places = [
            f"  in {frame.f_globals.get('__name__')}, line {line}, {frame.f_code.co_qualname}"
            for frame, line in traceback.walk_tb(link.__traceback__)
        ]
        lines += dict.fromkeys(reversed(places))
        seen.append(link)
        link = link.__cause__ or link.__context__
    return "\n".join(lines)


def _harmless_words(error: BaseException) -> str:
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f": {os.strerror(error.errno)}"
    words = f": {error}" if isinstance(error, _CODE_ERRORS) else ""
    return words.replace(f"{Path.home()}{os.sep}", f"~{os.sep}")


def _record(error: BaseException) -> str:
    text, now = describe(error), time.monotonic()
    if text not in _logged_at or now - _logged_at[text] > REPEAT_S:
        _logged_at[text] = now
        _log.error("Unexpected error: %s", text)
    return text


def _point_to_log(_: str) -> None:
    print(f"fingerclass: that failed unexpectedly. The log is {log_file()}", file=sys.stderr)
