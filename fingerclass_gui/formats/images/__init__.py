"""Reading image files. `read` is the way in, and `file_types` has the table of formats."""
