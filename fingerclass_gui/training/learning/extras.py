"""The packages that only training needs."""

import importlib.util

from fingerclass_gui.domain.errors import TrainingError

_NAMES = {"torch": "PyTorch", "sklearn": "scikit-learn"}


def require_package(module: str, kind: str) -> None:
    """Raise TrainingError, before any work is done, if a package is not installed."""
    if importlib.util.find_spec(module) is None:
        raise TrainingError(
            f"Training a {kind} model needs {_NAMES[module]}, which is not installed. "
            'To add it, run pip install ".[train]" in a clone of FingerClass.'
        )
