"""Cores and deltas, and what else the rules read from the orientation field."""
