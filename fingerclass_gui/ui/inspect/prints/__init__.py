"""The list of open prints, and the background work that fills it."""
