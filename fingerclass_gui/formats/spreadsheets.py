"""Keeping text in a CSV file from being run as a formula when a spreadsheet opens it."""

import re

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")


def looks_like_formula(value: str) -> bool:
    return bool(_FORMULA.match(value))


def as_text(value: str) -> str:
    """A CSV cell that stays text: `=1+1` becomes `'=1+1`, and most values are unchanged."""
    # A value that only looks guarded is guarded too, so that `from_text` gives it back whole.
    return "'" + value if looks_like_formula(value.lstrip("'")) else value


def from_text(cell: str) -> str:
    """The value that `as_text` was given."""
    return cell.removeprefix("'") if looks_like_formula(cell.lstrip("'")) else cell
