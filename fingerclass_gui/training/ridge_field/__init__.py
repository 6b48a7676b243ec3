"""Training the network that finds the ridge area and field of a latent."""
