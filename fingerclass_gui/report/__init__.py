"""An evaluation as a file that can be reviewed: CSV, XLSX, JSON, PNG or PDF."""
