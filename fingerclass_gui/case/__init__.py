"""The jobs that are done on a case."""
