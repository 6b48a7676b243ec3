"""FingerClass classifies fingerprints and shows why. Programs start at `fingerclass_gui.api`."""

__version__ = "0.3.0"
