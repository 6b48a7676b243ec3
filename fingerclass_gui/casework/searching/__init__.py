"""The jobs of a search: enrolling, querying, comparing, and the experiment. See docs/search.md.

A long job takes `progress(done, total)`, which may raise to cancel it, and is safe on any thread.
`jobs` is the number of processes that make templates, by default as many as pay off. Failures
that users can cause are CaseError or UnreadableError.
"""

from fingerclass_gui.batch.templates import template_of
from fingerclass_gui.casework.searching.enrolling import Enrolment, enrol_files, enrol_print
from fingerclass_gui.casework.searching.experiment import experiment_on_files, experiment_on_gallery
from fingerclass_gui.casework.searching.naming import BY_NAME, ByLabels, Naming
from fingerclass_gui.casework.searching.querying import (
    Candidate,
    Candidates,
    Pairing,
    Scored,
    pair_with,
    query,
)
from fingerclass_gui.casework.searching.shelving import shelve
from fingerclass_gui.domain.gallery import POSITIONS, UNKNOWN, Enrolled, Finger, finger_position
from fingerclass_gui.report.export import SEARCH_FORMATS, export
from fingerclass_gui.report.search_results import MEANINGS, SearchReport
from fingerclass_gui.store.gallery import Gallery
from fingerclass_gui.store.gallery_format import SUFFIX, is_gallery

__all__ = [
    "BY_NAME",
    "MEANINGS",
    "POSITIONS",
    "SEARCH_FORMATS",
    "SUFFIX",
    "UNKNOWN",
    "ByLabels",
    "Candidate",
    "Candidates",
    "Enrolled",
    "Enrolment",
    "Finger",
    "Gallery",
    "Naming",
    "Pairing",
    "Scored",
    "SearchReport",
    "enrol_files",
    "enrol_print",
    "experiment_on_files",
    "experiment_on_gallery",
    "export",
    "finger_position",
    "is_gallery",
    "pair_with",
    "query",
    "shelve",
    "template_of",
]
