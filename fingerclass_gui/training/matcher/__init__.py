"""Training the matcher: its descriptor, and the judge that scores a comparison."""
