"""The learned classifiers and their files. They need only numpy and OpenCV."""
