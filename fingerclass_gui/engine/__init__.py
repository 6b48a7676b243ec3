"""From a print's pixels to its verdict. Start with `pipeline`, which calls every stage."""
