"""What programs, the command line and the window call. docs/python.md has examples."""

from fingerclass_gui.batch.job import classify, read_prints
from fingerclass_gui.batch.pool import classify_files
from fingerclass_gui.domain.classes import Basic, Pattern, Primary, Secondary
from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.prints import PpiSource, Print
from fingerclass_gui.domain.settings import Method, Settings, Thresholds
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.domain.verdict import Result, Status, Verdict
from fingerclass_gui.engine.analysis import Analysis, analyse
from fingerclass_gui.engine.decision import decide
from fingerclass_gui.formats.bundled import SAMPLES
from fingerclass_gui.formats.folders import find_files
from fingerclass_gui.formats.records import to_record

__all__ = [
    "SAMPLES",
    "Analysis",
    "Basic",
    "Kind",
    "Mark",
    "Method",
    "Pattern",
    "Point",
    "PpiSource",
    "Primary",
    "Print",
    "Result",
    "Secondary",
    "Settings",
    "Status",
    "Step",
    "Thresholds",
    "UnreadableError",
    "Verdict",
    "analyse",
    "classify",
    "classify_files",
    "decide",
    "find_files",
    "read_prints",
    "to_record",
]
