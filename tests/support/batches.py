"""Folders of tiny images, and `fingerclass` as a process that can be interrupted."""

import os
import subprocess
import sys
import time

from PIL import Image

from tests.support import ROOT

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}


def blank(path, pages=1, side=40):
    """A file that gives one row for each page, at little cost."""
    path.parent.mkdir(parents=True, exist_ok=True)
    page = Image.new("L", (side, side), 255)
    page.save(path, save_all=pages > 1, append_images=[page] * (pages - 1))
    return path


def start(*words, **options):
    command = [sys.executable, "-m", "fingerclass_gui", "classify", *map(str, words)]
    return subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True, **options)


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return value


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0
