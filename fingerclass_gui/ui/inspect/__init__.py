"""The Inspect workspace and its commands."""
