"""The Evaluate workspace: the confusion matrix and the figures that come of it."""
