"""Making prints whose field, points and class are known."""
