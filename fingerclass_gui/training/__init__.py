"""Fitting models to labelled prints, and making prints whose field, points and class are known."""
