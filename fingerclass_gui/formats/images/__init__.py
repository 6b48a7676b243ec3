"""Compressed images to grey pixels, in a separate process, since a damaged one can crash a decoder.

`client` is the only module for the rest of the program to call. `worker` is that process.
"""
