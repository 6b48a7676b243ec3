"""Checking an installation: the self-test, the versions in the About box, and the error log."""
