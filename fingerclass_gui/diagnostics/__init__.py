"""Checking an installation against known answers. `record.run_selftest` runs every check."""
