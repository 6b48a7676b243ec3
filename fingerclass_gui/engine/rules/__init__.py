"""The rule trees that classify a print by its cores and deltas, and their doubts."""
