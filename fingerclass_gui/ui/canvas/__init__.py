"""The print with its overlays, and the controls round it."""
