"""Failures whose messages are meant for the user."""


class UnreadableError(Exception):
    """A file cannot be used. The message is a sentence for the user that names the cause."""


class CaseError(Exception):
    """A case cannot be opened or changed. The message names the cause; nothing was altered."""


class TrainingError(Exception):
    """No model can be fitted. The message is a sentence for the user that says what is needed."""
