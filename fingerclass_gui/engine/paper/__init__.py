"""The recipe of "Fingerprints Classification through Image Analysis and Machine Learning"."""

from fingerclass_gui.engine.paper.features import feature_vector
from fingerclass_gui.engine.paper.preprocessing import preprocessed, resized
from fingerclass_gui.engine.paper.stages import paper_stages

__all__ = ["feature_vector", "paper_stages", "preprocessed", "resized"]
