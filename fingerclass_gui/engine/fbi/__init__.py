"""The FBI's details of a pattern: ridge counts, kinds of whorl, and tracings."""
