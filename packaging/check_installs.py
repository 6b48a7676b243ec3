"""Install the wheel, the sdist, a git URL and the bundle outside the checkout, and use each.

    python packaging/build.py
    python packaging/check_installs.py PRINT CLASS

PRINT is an image of one finger, and CLASS its pattern, such as left_loop. This is for Linux with
Xvfb and xdotool, and takes minutes. The git URL installs the last commit.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from build import BUNDLE, ROOT, VERSION
from trial import JOBS, Trial

KINDS = "wheel", "sdist", "git", "bundle"


def install(kind: str, dist: Path, folder: Path) -> Path:
    """As docs/guide/install.md says. Returns the command."""
    if kind == "bundle":
        subprocess.run(["tar", "-xzf", dist / f"{BUNDLE}.tar.gz", "-C", folder], check=True)
        return folder / "FingerClass" / "fingerclass"
    source = {
        "wheel": dist / f"fingerclass-{VERSION}-py3-none-any.whl",
        "sdist": dist / f"fingerclass-{VERSION}.tar.gz",
        "git": f"git+{ROOT.as_uri()}",
    }[kind]
    subprocess.run([sys.executable, "-I", "-m", "venv", folder], check=True)
    pip = "-I", "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"
    subprocess.run([folder / "bin" / "python", *pip, str(source)], check=True, cwd=folder)
    return folder / "bin" / "fingerclass"


@contextmanager
def virtual_display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def check(kind: str, arguments: argparse.Namespace, display: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        program, home = Path(scratch, "Program files é"), Path(scratch, "home")
        for folder in (program, home):
            folder.mkdir()
        command = install(kind, arguments.dist.resolve(), program)
        print_ = Path(shutil.copy(arguments.print, home))
        # No PATH: a bundle must do without Python, and the others without their environment's.
        environment = {"HOME": str(home), "DISPLAY": display, "LANG": "C.UTF-8", "PATH": os.devnull}
        trial, passed = Trial(command, home, environment, print_, arguments.pattern), True
        for job in JOBS:
            start = time.monotonic()
            try:
                outcome = f"pass  {job(trial)}"
            except (AssertionError, subprocess.SubprocessError) as error:
                outcome, passed = f"FAIL  {error}", False
            print(
                f"{kind:7}{job.__name__:10}{time.monotonic() - start:4.0f} s  {outcome}", flush=True
            )
        return passed


def main() -> int:
    parser = argparse.ArgumentParser(description="Install FingerClass in each way, and use it.")
    parser.add_argument("print", type=Path, metavar="PRINT", help="an image of one finger")
    parser.add_argument("pattern", metavar="CLASS", help="its pattern, such as left_loop")
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="what build.py made")
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS)
    arguments = parser.parse_args()
    with virtual_display() as display:
        passed = [check(kind, arguments, display) for kind in arguments.only]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
