"""Looking files up by the end of their paths."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
Prints = dict[int, dict[K, str]]  # by index in the file: each key, and its path

_EXTENSION = re.compile(r"(?<=[^/])\.[a-z][a-z0-9]{1,3}$", re.I)


class Endings(Generic[K]):
    """The targets that each of `names` ends. Only those endings are kept, however deep a path."""

    def __init__(self, names: Iterable[str], targets: Iterable[tuple[K, str, int]]) -> None:
        self._names = {name: _tidy(name) for name in names}
        wanted = {name.casefold() for name in self._names.values()}
        depths = {name.count("/") + 1 for name in wanted}
        self._exact: defaultdict[str, Prints[K]] = defaultdict(dict)
        self._any_case: defaultdict[str, Prints[K]] = defaultdict(dict)
        for key, path, index in targets:
            parts = _tidy(path).split("/")
            for ending in {"/".join(parts[-depth:]) for depth in depths}:
                for form in {ending, _EXTENSION.sub("", ending)}:
                    if (folded := form.casefold()) in wanted:
                        self._exact[form].setdefault(index, {})[key] = path
                        self._any_case[folded].setdefault(index, {})[key] = path

    def find(self, name: str) -> Prints[K]:
        """Letter case is ignored unless some path has the name exactly."""
        name = self._names[name]
        return self._exact.get(name) or self._any_case.get(name.casefold(), {})


def _tidy(path: str) -> str:
    path = unicodedata.normalize("NFC", path).replace("\\", "/").replace("\xa0", " ")
    parts = posixpath.normpath(path).split("/")
    return "/".join(part.strip() for part in parts if part not in ("", ".", ".."))
