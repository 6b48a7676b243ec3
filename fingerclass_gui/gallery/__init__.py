"""The jobs of a search: enrolling, querying, comparing, and the experiment.

A long job takes `progress(done, total)`, which may raise to cancel it, and is safe on any thread.
See docs/reference/search.md.
`jobs` is the number of processes that make templates, by default as many as pay off. Failures
that users can cause are CaseError or UnreadableError.
"""
