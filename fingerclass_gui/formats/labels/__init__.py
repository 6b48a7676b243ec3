"""Reading labels from the files that people keep them in. docs/label-files.md lists the forms."""

from fingerclass_gui.formats.labels.reading import read_labels

__all__ = ["read_labels"]
