"""Checks on the paths that a command is given."""

from fingerclass_gui.formats.originals import same_file

__all__ = ["same_file"]
