"""Answers held against a truth: the confusion matrix and the figures that come of it."""
