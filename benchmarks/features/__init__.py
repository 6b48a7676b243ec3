"""Every feature through Python, the command line and the window, on three sizes of input."""
