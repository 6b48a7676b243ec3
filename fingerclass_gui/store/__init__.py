"""The case file: SQLite, its migrations, and the history from which all else is read."""
