"""Whether a window can be shown. Qt aborts the process when it cannot, so ask first."""

import ctypes
import os
import sys


def why_no_window() -> str | None:
    """A sentence that names the obstacle, or None if there is none."""
    chosen = os.environ.get("QT_QPA_PLATFORM", "xcb") != "xcb" or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform == "linux" and not chosen:
        if not os.environ.get("DISPLAY"):
            return "There is no display, so the window cannot open."
        if not _x_server_answers():
            return f"The display {os.environ['DISPLAY']} cannot be reached."
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        return f"Qt cannot start ({error}); docs/guide/install.md lists what it needs."
    return None


def _x_server_answers() -> bool:
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return False
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # Left open: a server with no other client resets when its last one leaves.
    return not xcb.xcb_connection_has_error(connection)
