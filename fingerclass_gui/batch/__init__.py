"""Classifying files: one job function, run here or in worker processes."""
