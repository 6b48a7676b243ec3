"""The learned classifiers. They need numpy and OpenCV only; docs/models.md is their card."""
