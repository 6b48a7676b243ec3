"""Training the matcher's networks: the descriptor, the judge and the signature."""
