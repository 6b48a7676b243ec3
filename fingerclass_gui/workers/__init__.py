"""Child processes, and a pool of them that works through many items."""
