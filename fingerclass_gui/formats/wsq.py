"""WSQ, the FBI's wavelet format. The header is read here and the pixels in a separate process."""

import atexit
import contextlib
import importlib.util
import re
import subprocess
import sys
import threading

import numpy as np

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.prints import Pixels
from fingerclass_gui.formats import wsq_worker
from fingerclass_gui.formats.limits import GREATEST_PIXELS, check_limit

MAGIC = b"\xff\xa0"
_FRAME, _BLOCK, _COMMENT = 0xFFA2, 0xFFA3, 0xFFA8
_DAMAGED = "The WSQ image is damaged or cut short."
_PATIENCE_S = 60  # the largest image allowed takes a tenth of this


def read_wsq(data: bytes) -> tuple[Pixels, float | None]:
    """The pixels, and the resolution if NIST's comment gives one."""
    width, height, ppi = _header(data)
    check_limit(width * height, GREATEST_PIXELS, "pixels in one image")
    pixels = _decoder.decode(data)
    if len(pixels) != width * height:
        raise UnreadableError(_DAMAGED)
    return np.frombuffer(pixels, np.uint8).reshape(height, width), ppi


def _header(data: bytes) -> tuple[int, int, float | None]:
    width = height = 0
    ppi = None
    at = len(MAGIC)
    while (marker := int.from_bytes(data[at : at + 2])) != _BLOCK:
        length = int.from_bytes(data[at + 2 : at + 4])
        if not _FRAME <= marker <= _COMMENT or length < 2:
            raise UnreadableError(_DAMAGED)
        body = data[at + 4 : at + 2 + length]
        if marker == _FRAME:
            height, width = int.from_bytes(body[2:4]), int.from_bytes(body[4:6])
        elif marker == _COMMENT and (stated := re.search(rb"^PPI (\d{1,5})\b", body, re.M)):
            ppi = float(stated[1])
        at += 2 + length
    if not width or not height:
        raise UnreadableError(_DAMAGED)
    return width, height, ppi


class _Decoder:
    """One worker process, started when first needed and again after any failure."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self.stop)

    def decode(self, data: bytes) -> bytes:
        """The pixels, or no bytes if the decoder refused, crashed or hung."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.stop()
                self._process = self._start()
            process, pixels = self._process, b""
            assert process.stdin
            assert process.stdout
            watchdog = threading.Timer(_PATIENCE_S, process.kill)
            watchdog.start()
            try:
                with contextlib.suppress(OSError):
                    process.stdin.write(len(data).to_bytes(4) + data)
                    process.stdin.flush()
                    pixels = process.stdout.read(int.from_bytes(process.stdout.read(4)))
            finally:
                watchdog.cancel()
                if not pixels:
                    self.stop()  # its memory may be corrupt even if it lives
            return pixels

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()

    @staticmethod
    def _start() -> subprocess.Popen[bytes]:
        if importlib.util.find_spec("_wsq") is None:
            raise UnreadableError("WSQ files need the Python package wsq, which is not installed.")
        command = [sys.executable, "-P", wsq_worker.__file__]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


_decoder = _Decoder()
