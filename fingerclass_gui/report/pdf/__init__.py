"""The report on a print, a card or a case: black on white, for paper and for the record."""
