"""The process that runs the decoders.

A request is a line of JSON and then `length` bytes of image, or none to use the last image again.
An answer is a line of JSON and then `length` bytes of pixels.
"""

import json
import sys
from pathlib import Path
from typing import Any


def serve() -> None:
    from fingerclass_gui.workers.child import parent_pipes

    requests, answers = parent_pipes()
    # Once it has freed so large a block, glibc keeps each image's memory for the next.
    bytes(16 << 20)
    data = b""
    while line := requests.readline():
        request = json.loads(line)
        data = requests.read(request["length"]) or data
        answer, pixels = _answer(request, data)
        answers.write(json.dumps({**answer, "length": len(pixels)}).encode() + b"\n")
        answers.write(pixels)
        answers.flush()
        del pixels


def _answer(request: dict[str, Any], data: bytes) -> tuple[dict[str, Any], bytes]:
    from fingerclass_gui.domain.errors import UnreadableError

    try:
        return _read(request["format"], data, request["page"], request["decode"])
    except UnreadableError as error:
        return {"refusal": str(error)}, b""
    except MemoryError:
        return {"refusal": "There is not enough memory to decode the image."}, b""
    except Exception:  # decoders raise many kinds, whose messages can quote the file
        return {}, b""


def _read(name: str, data: bytes, page: int, decode: bool) -> tuple[dict[str, Any], bytes]:
    if name == "WSQ":
        from fingerclass_gui.formats.images import integrity, wsq

        width, height, ppi = wsq.read_header(data)
        facts = {"size": (width, height), "scale": ppi and (ppi, ppi)}
        if not decode:
            return facts, b""
        integrity.check_wsq(data, width * height)
        return facts, wsq.read_pixels(data)
    from fingerclass_gui.formats.images import pillow

    return pillow.decode(name, data, page) if decode else (pillow.measure(name, data, page), b"")


if __name__ == "__main__":
    _root = str(Path(__file__).parents[3])
    if _root not in sys.path:  # a checkout that is not installed
        sys.path.insert(0, _root)
    serve()
