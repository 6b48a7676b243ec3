"""Finding the separate prints in a slap, a tenprint card or a page, and cutting them out."""
