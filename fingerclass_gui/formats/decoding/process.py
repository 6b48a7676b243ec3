"""Decoder processes: started when needed, kept while they are sound, and ended if they hang."""

import atexit
import json
import math
import os
import threading
import time
from typing import Any

from fingerclass_gui.formats import children
from fingerclass_gui.formats.decoding import worker

Answer = tuple[dict[str, Any], bytes]

WATCH_S = 0.5  # between looks at whether a decoder is overdue


class _Process:
    def __init__(self) -> None:
        self.child = children.start(worker, quiet=True)
        self.hung = False
        self._held = b""
        self._measured: dict[int, Answer] = {}  # the pages of the image that it holds
        self._deadline = math.inf
        self._stopped = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, name="decoder watchdog", daemon=True)
        self._watchdog.start()

    def ask(self, request: dict[str, Any], data: bytes, patience_s: float) -> Answer | None:
        """None if it gave no answer."""
        sent = b"" if data is self._held else data
        if sent:
            self._held, self._measured = data, {}
        if not request["decode"] and request["page"] in self._measured:
            return self._measured[request["page"]]
        self._deadline = time.monotonic() + patience_s
        answer = self._exchange(request, sent)
        self._deadline = math.inf
        if answer and not request["decode"]:
            self._measured[request["page"]] = answer
        return answer

    def stop(self) -> None:
        self._stopped.set()
        self._watchdog.join()
        children.stop(self.child)

    def _exchange(self, request: dict[str, Any], sent: bytes) -> Answer | None:
        requests, answers = self.child.stdin, self.child.stdout
        assert requests
        assert answers
        try:
            requests.write(json.dumps({**request, "length": len(sent)}).encode() + b"\n")
            requests.write(sent)
            requests.flush()
            answer = json.loads(answers.readline())
            pixels = answers.read(answer["length"])
        except (OSError, ValueError):
            return None
        return (answer, pixels) if len(pixels) == answer["length"] else None

    def _watch(self) -> None:
        while not self._stopped.wait(WATCH_S):
            if time.monotonic() > self._deadline:
                self.hung = True
                self.child.kill()


# Each thread takes one for itself, so that a large image does not hold up another thread's.
_idle: list[_Process] = []
_inherited: list[_Process] = []


def ask(request: dict[str, Any], data: bytes, patience_s: float) -> Answer:
    """A worker's answer and pixels. Both are empty if it took too long, or crashed twice."""
    for take in (_take, _Process):  # the first may have been killed through no fault of the image
        process, answer = take(), None
        try:
            answer = process.ask(request, data, patience_s)
        finally:
            # After a failure its memory may be corrupt, even if it lives.
            if answer and "size" in answer[0]:
                _idle.append(process)
            else:
                process.stop()
        if answer or process.hung:
            break
    return answer or ({}, b"")


def _take() -> _Process:
    while True:
        try:
            process = _idle.pop()
        except IndexError:
            return _Process()
        if process.child.poll() is None:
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
