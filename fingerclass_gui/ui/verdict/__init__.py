"""The verdict and its trace."""
