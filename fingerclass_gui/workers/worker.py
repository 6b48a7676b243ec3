"""A worker process. A request is a pickled call, and the answer its value or what it raised."""

import os
import pickle
import sys
from pathlib import Path


def serve() -> None:
    from fingerclass_gui.workers.child import parent_pipes, use_one_thread

    requests, answers = parent_pipes()
    use_one_thread()
    try:
        while True:
            call = pickle.load(requests)
            try:
                answer = call()
            except Exception as error:
                answer = error
            answers.write(pickle.dumps(answer))
            answers.flush()
    except (EOFError, OSError, pickle.UnpicklingError):  # the parent has gone
        os._exit(0)


if __name__ == "__main__":
    _root = str(Path(__file__).parents[2])
    if _root not in sys.path:  # a checkout that is not installed
        sys.path.insert(0, _root)
    serve()
