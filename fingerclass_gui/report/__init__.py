"""Reports for review, on evaluations, search experiments and casework, in every format."""
