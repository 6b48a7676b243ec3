"""Templates, the matcher, and the ways of searching many templates."""
