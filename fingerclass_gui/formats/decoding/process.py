"""Decoder processes: started when needed, kept while they are sound, and ended if they hang."""

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
from typing import Any

from fingerclass_gui.formats.decoding import worker

Answer = tuple[dict[str, Any], bytes]


class _Process:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.popen = subprocess.Popen(
            [sys.executable, "-P", worker.__file__],
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._held = b""

    def ask(self, request: dict[str, Any], data: bytes, patience_s: float) -> Answer:
        requests, answers = self.popen.stdin, self.popen.stdout
        assert requests
        assert answers
        sent, self._held = b"" if data is self._held else data, data
        watchdog = threading.Timer(patience_s, self.popen.kill)
        watchdog.start()
        try:
            requests.write(json.dumps({**request, "length": len(sent)}).encode() + b"\n")
            requests.write(sent)
            requests.flush()
            answer = json.loads(answers.readline())
            pixels = answers.read(answer["length"])
            return (answer, pixels) if len(pixels) == answer["length"] else ({}, b"")
        except (OSError, ValueError):
            return {}, b""
        finally:
            watchdog.cancel()
            watchdog.join()

    def stop(self) -> None:
        with contextlib.suppress(OSError), self.popen:
            self.popen.kill()


# Each thread takes one for itself, so that a large image does not hold up another thread's.
_idle: list[_Process] = []
_inherited: list[_Process] = []


def ask(request: dict[str, Any], data: bytes, patience_s: float) -> Answer:
    """A worker's answer and pixels. Both are empty if it crashed or took too long."""
    process, sound = _take(), False
    try:
        answer, pixels = process.ask(request, data, patience_s)
        sound = "size" in answer  # after a failure its memory may be corrupt, even if it lives
        return answer, pixels
    finally:
        if sound:
            _idle.append(process)
        else:
            process.stop()


def _take() -> _Process:
    while True:
        try:
            process = _idle.pop()
        except IndexError:
            return _Process()
        if process.popen.poll() is None:
            return process
        process.stop()


@atexit.register
def _stop_all() -> None:
    while _idle:
        _idle.pop().stop()


def _disown() -> None:
    """A forked child must neither talk to its parent's workers nor end them."""
    _inherited.extend(_idle)
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
