"""The Search workspace: a gallery, a probe, its candidates, and the search experiment."""
