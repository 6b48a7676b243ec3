"""What this copy of the program is: its versions, its files' hashes, and its log."""
