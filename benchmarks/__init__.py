"""Measurements that are run by hand. docs/validation/ holds their results."""
