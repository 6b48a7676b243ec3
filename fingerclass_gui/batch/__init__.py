"""The work on many files: a job function, run here or in worker processes."""
