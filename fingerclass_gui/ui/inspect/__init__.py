"""REWRITE THIS DOCSTRING.

The Inspect workspace and its commands.

The list of open prints, and the background work that fills it.

The verdict and its trace.
"""
