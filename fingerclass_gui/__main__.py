"""The `fingerclass` command: the window, or a job in the terminal."""

import io
import os
import sys
from collections.abc import Sequence

from fingerclass_gui.cli.arguments import parse


def main(words: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = parse(sys.argv[1:] if words is None else words)
    try:
        if "run" in arguments:
            return int(arguments.run(arguments))
        if arguments.command == "classify":
            from fingerclass_gui.cli.classify import run

            options = arguments.format, arguments.output, arguments.jobs
            return run(arguments.paths, arguments.settings, *options)

        from fingerclass_gui.ui.display import why_no_window

        if obstacle := why_no_window():
            from fingerclass_gui.api import SAMPLES
            from fingerclass_gui.cli.classify import run

            what = "the prints" if arguments.paths else "the synthetic samples"
            print(f"{obstacle} Classifying {what} here instead.", file=sys.stderr)
            return run(arguments.paths or [str(SAMPLES)], arguments.settings)

        from fingerclass_gui.ui.application import run_window

        return run_window(arguments.paths, arguments.settings)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


if __name__ == "__main__":
    sys.exit(main())
