"""The list of the shipped files' hashes, and the command that rewrites it."""
