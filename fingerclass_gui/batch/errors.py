"""Why a batch cannot go on."""


class BatchError(Exception):
    """The message is a sentence for the user. An output that was begun can be resumed."""
