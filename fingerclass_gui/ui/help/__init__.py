"""The About box, the self-test, and the dialog for an unexpected error."""
