"""Classifying many files, or making their templates: here, in workers or on a cluster."""
