"""Files that are dropped on the window, and telling prints from cases and galleries."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent

from fingerclass_gui.store.gallery_format import is_gallery
from fingerclass_gui.store.schema import is_case


def take_drop(event: QDropEvent) -> list[str]:
    """Accept a drag or a drop if it holds local files, and return them."""
    paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
    if paths:
        # Accepting a move would let the file manager delete the originals.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
    return paths


def is_store(path: str) -> bool:
    return is_case(path) or is_gallery(path)


def are_prints(paths: Sequence[str]) -> bool:
    return bool(paths) and not any(map(is_store, paths))
