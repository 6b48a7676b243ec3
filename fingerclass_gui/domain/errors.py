"""Failures that concern one file and leave the rest of a job alone."""


class UnreadableError(Exception):
    """A file cannot be used. The message is a sentence for the user that names the cause."""


class CaseError(Exception):
    """A case cannot be opened or changed. The message names the cause; nothing was altered."""
