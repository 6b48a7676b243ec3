"""The first stages: enhancing the ridges, measuring their orientation, and segmenting."""
