"""Measurements that are run by hand. docs/figures.md holds their results."""
