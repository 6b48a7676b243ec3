"""Fitting the pattern classifiers. Only `network` imports PyTorch."""
