"""Arrays in, verdicts out. `analysis` lists the image stages, and `decision` the rest."""
