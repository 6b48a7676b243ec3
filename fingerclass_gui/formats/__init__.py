"""The files that users bring and take away: images, transactions, labels and results."""
