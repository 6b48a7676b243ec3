"""The process that runs NIST's WSQ decoder, which a damaged file can crash.

It reads a length and that many bytes, and answers with a length and the pixels, or with a length
of zero if they cannot be decoded. It imports nothing of the package, so that it starts quickly.
"""

import os
import signal
import sys


def serve() -> None:
    import _wsq

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the decoder prints must not mix with the answers
    while length := int.from_bytes(requests.read(4)):
        try:
            pixels = bytes(_wsq.decompress(requests.read(length))[0])
        except Exception:
            pixels = b""
        answers.write(len(pixels).to_bytes(4) + pixels)
        answers.flush()


if __name__ == "__main__":
    serve()
