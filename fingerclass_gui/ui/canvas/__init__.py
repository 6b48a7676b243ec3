"""The zoomable view of a print, the symbols drawn over it, and what the mouse does there."""
