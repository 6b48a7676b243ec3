"""Synthetic prints whose ridge flow, singular points and class are known."""
