"""Reading labels from the files that people keep them in. docs/label-files.md lists the forms."""
