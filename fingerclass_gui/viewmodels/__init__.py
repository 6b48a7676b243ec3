"""What the window shows and changes, with no Qt in it."""
