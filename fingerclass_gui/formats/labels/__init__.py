"""Labels in the files and folders that people keep them in. `read` is the way in."""
