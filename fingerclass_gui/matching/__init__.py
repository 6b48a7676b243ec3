"""Comparing prints by their minutiae: templates, the matcher, and searching many at once."""
