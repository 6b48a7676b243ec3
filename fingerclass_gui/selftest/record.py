"""Running every check, and the record of it that a lab keeps."""

import importlib
import json
import platform
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from fingerclass_gui import saving
from fingerclass_gui.installation.facts import Facts, as_text, facts
from fingerclass_gui.selftest.checks import Check, Outcome, failure
from fingerclass_gui.store.history import login

# Each module is imported only when its turn comes, so that a missing library is a failed check.
GROUPS = ("hashes", "reading", "prints", "figures", "keeping")
SCOPE = (
    "This shows that the installation gives known answers on synthetic prints.\n"
    "It does not measure accuracy on a lab's own casework.\n"
)
TO_SIGN = f"Reviewed by {'_' * 26}  Signature {'_' * 26}  Date {'_' * 12}\n"


@dataclass(frozen=True)
class Record:
    who: str
    computer: str
    time: str
    installation: Facts
    checks: tuple[Outcome, ...]

    @property
    def failed(self) -> list[Outcome]:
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


def run_selftest(who: str = "", progress: Callable[[int, int], object] = lambda *_: None) -> Record:
    """`progress` is told the checks done and the checks in all."""
    time = datetime.now().astimezone().isoformat(timespec="seconds")
    with saving.scratch_folder() as scratch:
        checks = [check for group in GROUPS for check in _checks_of(group, scratch)]
        outcomes = []
        for done, check in enumerate(checks):
            progress(done, len(checks))
            outcomes.append(check.run())
    who = f"{who.strip()} ({login()})" if who.strip() else login()
    return Record(who, platform.node(), time, facts(), tuple(outcomes))


def _checks_of(group: str, scratch: Path) -> list[Check]:
    try:
        return list(importlib.import_module(f"{__package__}.{group}").checks(scratch))
    except Exception as error:
        found = failure(error)
        return [Check(f"The checks of {group}", "they can be run", lambda: found)]


def _lines(outcome: Outcome) -> str:
    return (
        f"  {'pass' if outcome.passed else 'FAIL'}  {outcome.check}\n"
        f"        expected  {outcome.expected}\n"
        f"        found     {outcome.found}"
    )
