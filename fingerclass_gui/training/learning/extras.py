"""The packages that only training needs."""

import importlib.util

from fingerclass_gui.domain.errors import TrainingError

# Each one's name, and what to install for it. Only PyTorch is an extra.
_PACKAGES = {"torch": ("PyTorch", '".[train]"'), "sklearn": ("scikit-learn", ".")}


def require_package(module: str, kind: str) -> None:
    """Raise TrainingError, before any work is done, if a package is not installed."""
    if importlib.util.find_spec(module) is None:
        name, target = _PACKAGES[module]
        raise TrainingError(
            f"Training a {kind} model needs {name}, which is not installed. "
            f"To add it, run pip install {target} in a clone of FingerClass."
        )
