"""Which program gives a method's verdicts. Rows from two editions are never put together."""

from fingerclass_gui import __version__
from fingerclass_gui.domain.settings import AnyMethod
from fingerclass_gui.provenance import verdict_digest


def edition(method: AnyMethod) -> str:
    """The version, and the digest of the code and the method's model."""
    return f"FingerClass {__version__} ({verdict_digest(method)})"
