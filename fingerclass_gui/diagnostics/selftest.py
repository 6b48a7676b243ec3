"""REWRITE THIS DOCSTRING.

Running every check, and the record of it that a lab keeps.

A check, and how it came out.

The shipped files are those that this version was made with.
"""

import importlib
import json
import platform
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fingerclass_gui import saving
from fingerclass_gui.diagnostics.about import InstallationFacts, as_text, installation_facts
from fingerclass_gui.installation import manifest
from fingerclass_gui.store.history import login

# Each module is imported only when its turn comes, so that a missing library is a failed check.
GROUPS = ("hashes", "reading", "prints", "figures", "keeping")
SCOPE = (
    "This shows that the installation gives known answers on synthetic prints.\n"
    "It does not measure accuracy on a lab's own casework.\n"
)
TO_SIGN = f"Reviewed by {'_' * 26}  Signature {'_' * 26}  Date {'_' * 12}\n"


@dataclass(frozen=True)
class CheckResult:
    check: str
    expected: str
    found: str
    passed: bool


@dataclass(frozen=True)
class SelftestRecord:
    who: str
    computer: str
    time: str
    installation: InstallationFacts
    checks: tuple[CheckResult, ...]

    @property
    def failed(self) -> list[CheckResult]:
        return [outcome for outcome in self.checks if not outcome.passed]

    @property
    def result(self) -> str:
        if self.failed:
            return f"FAILED: {len(self.failed)} of {len(self.checks)} checks did not pass."
        return f"PASSED: all {len(self.checks)} checks."

    def to_text(self) -> str:
        run = {"Result": self.result, "Time": self.time, "By": self.who, "On": self.computer}
        head = as_text({"FingerClass self-test": run, **self.installation})
        failed = ["Failed checks", *map(_lines, self.failed), ""] if self.failed else []
        every = ["All checks", *map(_lines, self.checks), ""]
        return "\n".join([head, *failed, *every, SCOPE, TO_SIGN])

    def to_bytes(self, ending: str) -> bytes:
        """As a .json file, or else as text."""
        if ending.lower() == ".json":
            return json.dumps({"passed": not self.failed, **asdict(self)}, indent=1).encode()
        return self.to_text().encode(errors="backslashreplace")


def run_selftest(
    who: str = "", progress: Callable[[int, int], object] = lambda *_: None
) -> SelftestRecord:
    """`progress` is told the checks done and the checks in all."""
    time = datetime.now().astimezone().isoformat(timespec="seconds")
    with saving.scratch_folder() as scratch:
        checks = [check for group in GROUPS for check in _checks_of(group, scratch)]
        outcomes = []
        for done, check in enumerate(checks):
            progress(done, len(checks))
            outcomes.append(check.run())
    who = f"{who.strip()} ({login()})" if who.strip() else login()
    return SelftestRecord(who, platform.node(), time, installation_facts(), tuple(outcomes))


class Observation(NamedTuple):
    words: str
    passed: bool


@dataclass(frozen=True)
class SelftestCheck:
    """`find` gives words, which must be the expected ones, or else judges what it `Observation`."""

    name: str
    expected: str
    find: Callable[[], str | Observation]

    def run(self) -> CheckResult:
        try:
            found = self.find()
        except Exception as error:  # on a damaged installation anything can go wrong
            found = _failure(error)
        if isinstance(found, str):
            found = Observation(found, found == self.expected)
        return CheckResult(self.name, self.expected, found.words, bool(found.passed))


def _checks_of(group: str, scratch: Path) -> list[SelftestCheck]:
    try:
        return list(importlib.import_module(f"{__package__}.{group}").checks(scratch))
    except Exception as error:
        found = _failure(error)
        return [SelftestCheck(f"The checks of {group}", "they can be run", lambda: found)]


def _lines(outcome: CheckResult) -> str:
    return (
        f"  {'pass' if outcome.passed else 'FAIL'}  {outcome.check}\n"
        f"        expected  {outcome.expected}\n"
        f"        found     {outcome.found}"
    )


def _failure(error: Exception) -> Observation:
    return Observation(f"{type(error).__name__}: {error}", passed=False)


def hash_checks(_: Path) -> Iterator[SelftestCheck]:
    expected = manifest.listed_hashes()
    for folder in manifest.FOLDERS:
        listed = {name: sha for name, sha in expected.items() if name.startswith(f"{folder}/")}
        if folder == "models" and listed:
            for name, digest in listed.items():
                yield SelftestCheck(f"Hash of {name}", digest, partial(_hash, folder, name))
        else:
            yield SelftestCheck(
                f"Hashes of {folder}/", "all as listed", partial(_compare_hashes, folder, listed)
            )


def _hash(folder: str, name: str) -> str:
    return manifest.actual_hashes(folder).get(name, "missing")


def _compare_hashes(folder: str, listed: dict[str, str]) -> str:
    differing = sorted(
        {name for name, _ in manifest.actual_hashes(folder).items() ^ listed.items()}
    )
    return f"changed, missing or added: {', '.join(differing)}" if differing else "all as listed"
