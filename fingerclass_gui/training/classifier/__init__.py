"""Fitting the learned classifiers. PyTorch and scikit-learn are imported only when needed."""
