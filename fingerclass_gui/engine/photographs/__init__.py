"""Recognising a photograph of a finger, and cutting its fingertip out as its print would be."""
