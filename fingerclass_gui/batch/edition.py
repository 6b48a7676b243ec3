"""Which program gives a method's verdicts. Rows from two editions are never put together."""

import hashlib
from functools import cache

from fingerclass_gui import __version__
from fingerclass_gui.domain.settings import AnyMethod, ModelFile
from fingerclass_gui.formats.bundled import RESOURCES

HASH_DIGITS = 12


@cache
def edition(method: AnyMethod) -> str:
    """The version, and the start of the hash of the method's model if it has one."""
    if isinstance(method, ModelFile):
        digest = method.sha256
    elif (shipped := RESOURCES / "models" / f"{method}.fcmodel").is_file():
        digest = hashlib.sha256(shipped.read_bytes()).hexdigest()
    else:
        return f"FingerClass {__version__}"
    return f"FingerClass {__version__} with model {digest[:HASH_DIGITS]}"
