"""The jobs of a search: enrolling, querying, comparing, and the experiment. See docs/search.md.

A long job takes `progress(done, total)`, which may raise to cancel it, and is safe on any thread.
`jobs` is the number of processes that make templates, by default as many as pay off. Failures
that users can cause are CaseError or UnreadableError.
"""
