"""What a case's history adds up to. Each kind of entry has one method, named for it."""

import json
from collections import defaultdict
from dataclasses import replace

from fingerclass_gui.domain.cases import Brief, CasePrint, Edit, Mode, Session
from fingerclass_gui.domain.labels import Level
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.store import bodies
from fingerclass_gui.store.history import START, Body, Entry
from fingerclass_gui.store.labels import Labels

NOBODY = ""  # the examiner, until someone gives a name


def recipe(version: str, settings: Body) -> str:
    """A key for everything that a verdict depends on but its print."""
    return json.dumps([version, settings], sort_keys=True)


class State:
    def __init__(self) -> None:
        self.package: str | None = None  # its id, if this case is a blind package
        self.settings = Settings()
        self.prints: dict[int, CasePrint] = {}
        self.every_print: dict[int, CasePrint] = {}  # with those taken off the list
        self.originals: dict[str, list[int]] = {}
        self.thumbnails: dict[int, str] = {}
        self.briefs: defaultdict[str, dict[int, Brief]] = defaultdict(dict)
        self.edits: dict[int, Edit] = {}
        self.labels = Labels()
        self.notes: dict[tuple[str, int], str] = {}
        self.sessions: dict[int, Session] = {}
        self.ended: set[int] = set()
        self.skips: defaultdict[int, dict[int, int]] = defaultdict(dict)  # session: print: entry
        self.seen: defaultdict[str, set[int]] = defaultdict(set)
        self.saw_labels: defaultdict[str, set[int]] = defaultdict(set)
        self.reviewed: dict[str, str] = {}  # when each last looked at the figures
        self.shown: defaultdict[str, set[int]] = defaultdict(set)  # seen since going blind
        self.uncovered: defaultdict[str, set[int]] = defaultdict(set)
        self.packages: dict[str, list[int]] = {}
        self.has_work = False  # whether it holds anything that a person decided
        self._entry = START

    def apply(self, entry: Entry) -> None:
        self._entry = entry
        self.has_work |= entry.kind in ("edit", "label", "note", "session", "package")
        getattr(self, f"_on_{entry.kind}")(json.loads(entry.body))

    def _on_create(self, body: Body) -> None:
        self.package = body["package"]

    def _on_settings(self, body: Body) -> None:
        self.settings = bodies.to_settings(body)

    def _on_add(self, body: Body) -> None:
        self.originals[body["sha256"]] = body["prints"]
        for index, number in enumerate(body["prints"]):
            print_ = self.every_print.get(number) or CasePrint(number, body["sha256"], index, ())
            if body["file"] not in print_.files:
                print_ = replace(print_, files=(*print_.files, body["file"]))
            self.prints[number] = self.every_print[number] = print_

    def _on_remove(self, body: Body) -> None:
        for number in body["prints"]:
            del self.prints[number]

    def _on_thumbnail(self, body: Body) -> None:
        self.thumbnails[body["print"]] = body["sha256"]

    def _on_verdict(self, body: Body) -> None:
        key = recipe(body["version"], body["settings"])
        self.briefs[key][body["print"]] = bodies.to_brief(body)

    def _on_edit(self, body: Body) -> None:
        self.edits[body["print"]] = bodies.to_edit(body)

    def _on_label(self, body: Body) -> None:
        self.labels.add(bodies.to_label(body), by_time="package" in body)

    def _on_withdraw(self, body: Body) -> None:
        self.labels.withdraw(body["id"])

    def _on_note(self, body: Body) -> None:
        self.notes[body["examiner"], body["print"]] = body["text"]

    def _on_identify(self, body: Body) -> None:
        # What was looked at before anyone gave a name is put down to whoever gives the next.
        self.seen[body["examiner"]] |= self.seen.pop(NOBODY, set())
        self.shown.pop(NOBODY, None)

    def _on_see(self, body: Body) -> None:
        if body["what"] == "labels":
            self.saw_labels[body["examiner"]].add(body["print"])
        else:
            self.seen[body["examiner"]].add(body["print"])
            self.shown[body["examiner"]].add(body["print"])

    def _on_review(self, body: Body) -> None:
        self.reviewed[body["examiner"]] = self._entry.at

    def _on_uncover(self, body: Body) -> None:
        self.uncovered[body["examiner"]].add(body["print"])

    def _on_session(self, body: Body) -> None:
        details = Level(body["level"]), Mode(body["mode"]), tuple(body["prints"])
        self.sessions[body["id"]] = Session(body["id"], body["examiner"], *details)
        if body["mode"] == Mode.BLIND:
            self.shown[body["examiner"]].difference_update(body["prints"])

    def _on_skip(self, body: Body) -> None:
        self.skips[body["session"]][body["print"]] = self._entry.seq

    def _on_end(self, body: Body) -> None:
        self.ended.add(body["session"])

    def _on_package(self, body: Body) -> None:
        self.packages[body["id"]] = body["prints"]
