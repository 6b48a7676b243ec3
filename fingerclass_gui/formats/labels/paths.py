"""Looking files up by their contents, or by the end of their paths."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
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


class Lookup(Generic[K]):
    """Finds the targets that rows mean. Each of `rows` is a file's name, and its hash or None.

    `sha256_of` gives a target's hash, or None if that is not known. It is called only if needed.
    """

    def __init__(
        self,
        rows: Iterable[tuple[str, str | None]],
        targets: Iterable[tuple[K, str, int]],
        sha256_of: Callable[[K], str | None],
    ) -> None:
        rows, targets = set(rows), list(targets)
        self.by_name = Endings((name for name, _ in rows), targets)
        self._hashes: dict[K, str | None] = {}
        # By hash alone, and by hash and the last part of the path.
        self._by_hash: defaultdict[tuple[str | None, str], Prints[K]] = defaultdict(dict)
        for key, path, index in targets if any(sha256 for _, sha256 in rows) else ():
            if key not in self._hashes:
                self._hashes[key] = sha256_of(key)
            for last in ("", _last_part(path)):
                self._by_hash[self._hashes[key], last].setdefault(index, {key: path})
        self._named: dict[str, dict[str | None, Prints[K]]] = {}

    def find(self, name: str, sha256: str | None) -> Prints[K]:
        """Contents win: a name only chooses among copies, or among files of unknown contents."""
        if not sha256:
            return self.by_name.find(name)
        if name not in self._named:
            self._named[name] = {}
            for index, found in self.by_name.find(name).items():
                for key, path in found.items():
                    prints = self._named[name].setdefault(self._hashes[key], {})
                    if not (self._hashes[key] and index in prints):  # one copy stands for all
                        prints.setdefault(index, {})[key] = path
        named = self._named[name]
        same = self._by_hash.get((sha256, ""), {}) | self._by_hash.get(
            (sha256, _last_part(name)), {}
        )
        return (same | named.get(sha256, {})) or named.get(None, {})


def _last_part(path: str) -> str:
    return _tidy(path).rpartition("/")[2]


def _tidy(path: str) -> str:
    # The stray bytes of a name that is not UTF-8 are spelt out, as our own CSV files have them.
    path = path.encode("utf-8", "backslashreplace").decode()
    path = unicodedata.normalize("NFC", path).replace("\\", "/").replace("\xa0", " ")
    parts = posixpath.normpath(path).split("/")
    return "/".join(part.strip() for part in parts if part not in ("", ".", ".."))
