"""The learned classifiers. They need numpy and OpenCV only; docs/models.md is their card."""

from fingerclass_gui.engine.models.archive import SUFFIX
from fingerclass_gui.engine.models.files import SHIPPED_NAMES, load_model
from fingerclass_gui.engine.models.judgement import Judgement, Look
from fingerclass_gui.engine.models.model import Model

__all__ = ["SHIPPED_NAMES", "SUFFIX", "Judgement", "Look", "Model", "load_model"]
