"""Fitting the learned models: a user's own classifier, and everything that ships."""
