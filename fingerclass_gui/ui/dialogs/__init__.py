"""REWRITE THIS DOCSTRING.

The whole image that a print is cut from: adjusting its boxes, and measuring a ruler in it.

The About box, the self-test, and the dialog for an unexpected error.
"""
