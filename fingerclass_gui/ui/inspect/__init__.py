"""The Inspect workspace: the print list, the canvas, the verdict, and their commands."""
