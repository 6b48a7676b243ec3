"""Names of files and prints as bytes, for sorting and searching them."""

import re

_DIGITS = re.compile(r"(\d+)")


def name_to_bytes(name: str) -> bytes:
    """A name as bytes that sort as its text does, even if it is not valid Unicode."""
    return name.encode("utf-8", "surrogatepass")


def name_from_bytes(name: bytes) -> str:
    return name.decode("utf-8", "surrogatepass")


def natural_key(name: str) -> bytes:
    """A sort key that ignores case and puts "2" before "10"."""
    parts = _DIGITS.split(name.casefold())
    # A number follows a NUL, which sorts before any letter, and then its count of digits.
    parts[1::2] = [f"\0{chr(len(number))}{number}" for number in map(str, map(int, parts[1::2]))]
    return name_to_bytes("".join(parts))


def searchable(name: str) -> bytes:
    """A name in lower case and on one line, as a filter looks for words in it."""
    return name_to_bytes(name.casefold().replace("\0", "").replace("\n", " "))
