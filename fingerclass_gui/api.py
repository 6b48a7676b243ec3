"""The names that other programs may rely on. docs/python.md has examples."""

from fingerclass_gui.batch.errors import BatchError
from fingerclass_gui.batch.job import (
    classify,
    decode_image,
    decode_images,
    decode_prints,
    read_prints,
)
from fingerclass_gui.batch.listing import Totals, classify_to
from fingerclass_gui.batch.pool import classify_files
from fingerclass_gui.casework.comparison import compare
from fingerclass_gui.casework.conclusions import Conclusion, conclusion
from fingerclass_gui.casework.efs_export import write_efs
from fingerclass_gui.casework.intake import add_files
from fingerclass_gui.casework.label_exchange import import_labels, labels_csv
from fingerclass_gui.casework.merging import merge_package
from fingerclass_gui.casework.opinions import set_panel
from fingerclass_gui.casework.packages import PackageDraft, export_package
from fingerclass_gui.casework.reports import write_report
from fingerclass_gui.casework.searching import (
    BY_NAME,
    ByLabels,
    Finger,
    Gallery,
    enrol_files,
    enrol_print,
    experiment_on_files,
    experiment_on_gallery,
    query,
    template_of,
)
from fingerclass_gui.casework.sessions import start_session
from fingerclass_gui.casework.sitting import Sitting
from fingerclass_gui.casework.sources import ADJUDICATED
from fingerclass_gui.casework.syllabus import syllabus_of_case, syllabus_of_folder
from fingerclass_gui.casework.teaching import train
from fingerclass_gui.casework.tenprints import tenprints
from fingerclass_gui.casework.truth_export import label_set_csv
from fingerclass_gui.casework.verdicts import classify_case
from fingerclass_gui.domain.cases import Mode
from fingerclass_gui.domain.classes import Basic, Pattern, Primary, Secondary
from fingerclass_gui.domain.contents import Contents, Refused
from fingerclass_gui.domain.errors import CaseError, TrainingError, UnreadableError
from fingerclass_gui.domain.fbi import Count, Details, Side, Subclass, Tracing, side_of
from fingerclass_gui.domain.labels import Label, Level, Rater, Role
from fingerclass_gui.domain.notations import Notation, NotationError
from fingerclass_gui.domain.points import Kind, Mark, Point
from fingerclass_gui.domain.positions import position_words
from fingerclass_gui.domain.prints import PpiSource, Print, Stored
from fingerclass_gui.domain.regions import Box, Region
from fingerclass_gui.domain.search import Match, Minutia, Strategy
from fingerclass_gui.domain.settings import Method, ModelFile, Settings, Thresholds
from fingerclass_gui.domain.tenprint import Tenprint
from fingerclass_gui.domain.trace import Step
from fingerclass_gui.domain.verdict import Result, Status, Verdict
from fingerclass_gui.engine.analysis import Analysis, analyse
from fingerclass_gui.engine.decision import decide
from fingerclass_gui.engine.evidence import model_file
from fingerclass_gui.engine.fbi.counting import count_between
from fingerclass_gui.formats.bundled import SAMPLES
from fingerclass_gui.formats.folders import find_files
from fingerclass_gui.formats.records import to_record
from fingerclass_gui.report.export import export
from fingerclass_gui.report.files import compare_files
from fingerclass_gui.report.results import Report
from fingerclass_gui.search.matcher import match
from fingerclass_gui.search.template import Template
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.verification import verify

__all__ = [
    "ADJUDICATED",
    "BY_NAME",
    "SAMPLES",
    "Analysis",
    "Basic",
    "BatchError",
    "Box",
    "ByLabels",
    "Case",
    "CaseError",
    "Conclusion",
    "Contents",
    "Count",
    "Details",
    "Finger",
    "Gallery",
    "Kind",
    "Label",
    "Level",
    "Mark",
    "Match",
    "Method",
    "Minutia",
    "Mode",
    "ModelFile",
    "Notation",
    "NotationError",
    "PackageDraft",
    "Pattern",
    "Point",
    "PpiSource",
    "Primary",
    "Print",
    "Rater",
    "Refused",
    "Region",
    "Report",
    "Result",
    "Role",
    "Secondary",
    "Settings",
    "Side",
    "Sitting",
    "Status",
    "Step",
    "Stored",
    "Strategy",
    "Subclass",
    "Template",
    "Tenprint",
    "Thresholds",
    "Totals",
    "Tracing",
    "TrainingError",
    "UnreadableError",
    "Verdict",
    "add_files",
    "analyse",
    "classify",
    "classify_case",
    "classify_files",
    "classify_to",
    "compare",
    "compare_files",
    "conclusion",
    "count_between",
    "decide",
    "decode_image",
    "decode_images",
    "decode_prints",
    "enrol_files",
    "enrol_print",
    "experiment_on_files",
    "experiment_on_gallery",
    "export",
    "export_package",
    "find_files",
    "import_labels",
    "label_set_csv",
    "labels_csv",
    "match",
    "merge_package",
    "model_file",
    "position_words",
    "query",
    "read_prints",
    "set_panel",
    "side_of",
    "start_session",
    "syllabus_of_case",
    "syllabus_of_folder",
    "template_of",
    "tenprints",
    "to_record",
    "train",
    "verify",
    "write_efs",
    "write_report",
]
