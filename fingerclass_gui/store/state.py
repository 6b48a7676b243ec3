"""What a case's history adds up to. Each kind of entry has one method, named for it."""

import json
from collections import defaultdict
from dataclasses import replace

from fingerclass_gui.domain.cases import (
    UNFILED,
    Brief,
    CasePrint,
    Condition,
    Cut,
    Edit,
    Filing,
    Mode,
    Session,
)
from fingerclass_gui.domain.labels import Level
from fingerclass_gui.domain.regions import Region
from fingerclass_gui.domain.settings import Settings
from fingerclass_gui.store import bodies
from fingerclass_gui.store.history import START, Body, Entry
from fingerclass_gui.store.labels import Labels
from fingerclass_gui.store.part_names import part_names

NOBODY = ""  # the examiner, until someone gives a name
# What a person decides.
WORK = ("edit", "label", "note", "session", "package", "cut", "box", "filing", "finger")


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
        self.refused: dict[str, list[tuple[int, str]]] = {}  # by original: record, and why
        self.unboxed: set[int] = set()  # prints whose box was removed
        self.thumbnails: dict[int, str] = {}
        self.briefs: defaultdict[str, dict[int, Brief]] = defaultdict(dict)
        self.records: dict[tuple[int, Cut, str], str] = {}  # hashes, by print, cut and recipe
        self.edits: dict[int, Edit] = {}
        self.conditions: dict[tuple[str, int], Condition] = {}  # by subject's key and finger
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
        self.packed: dict[str, list[Region]] = {}  # the regions in each package
        self.has_work = False  # whether it holds anything that a person decided
        self._entry = START
        self._briefs: dict[tuple[int, Cut, str], Brief] = {}
        self._thumbnails: dict[tuple[int, Region], str] = {}

    def apply(self, entry: Entry) -> None:
        self._entry, body = entry, json.loads(entry.body)
        self.has_work |= entry.kind in WORK and "stored" not in body
        getattr(self, f"_on_{entry.kind}")(body)

    def _on_create(self, body: Body) -> None:
        self.package = body["package"]

    def _on_settings(self, body: Body) -> None:
        self.settings = bodies.to_settings(body)

    def _on_add(self, body: Body) -> None:
        sha256, file = body["sha256"], body["file"]
        numbers = self.originals.setdefault(sha256, list(body["prints"]))
        if "refused" in body:
            self.refused[sha256] = [(record, reason) for record, reason in body["refused"]]
        for index, number in enumerate(numbers):
            print_ = self.every_print.get(number) or _new_print(number, index, body)
            if file not in print_.files:
                print_ = replace(print_, files=(*print_.files, file))
            self.every_print[number] = print_
        self.prints.update((number, self.every_print[number]) for number in body["prints"])
        self.unboxed.difference_update(body["prints"])
        self._name_parts(sha256)

    def _on_box(self, body: Body) -> None:
        number, beside = body["print"], self.every_print[body["beside"]]
        numbers, cut = self.originals[beside.sha256], bodies.to_cut(body["cut"])
        print_ = replace(beside, id=number, index=len(numbers), cut=cut, first=cut, drawn=True)
        self.prints[number] = self.every_print[number] = replace(print_, filing=UNFILED)
        numbers.append(number)
        self._name_parts(print_.sha256)

    def _on_cut(self, body: Body) -> None:
        number, cut = body["print"], bodies.to_cut(body["cut"])
        print_ = self.every_print[number] = replace(self.every_print[number], cut=cut)
        if body["listed"]:
            self.prints[number] = print_
            self.unboxed.discard(number)
        elif self.prints.pop(number, None):
            self.unboxed.add(number)
        self._name_parts(print_.sha256)
        # Only what was made on this very cut is in sight. The rest waits for an undo.
        self.thumbnails.pop(number, None)
        if thumbnail := self._thumbnails.get((number, cut.region)):
            self.thumbnails[number] = thumbnail
        for key, briefs in self.briefs.items():
            briefs.pop(number, None)
            if brief := self._briefs.get((number, cut, key)):
                briefs[number] = brief

    def _on_filing(self, body: Body) -> None:
        print_ = self.every_print[body["print"]]
        self.every_print[print_.id] = replace(print_, filing=Filing(body["subject"], body["plain"]))
        self._name_parts(print_.sha256)

    def _on_finger(self, body: Body) -> None:
        key = body["subject"], body["finger"]
        self.conditions.pop(key, None)
        if body["condition"]:
            self.conditions[key] = Condition(body["condition"])

    def _name_parts(self, sha256: str) -> None:
        prints = [self.every_print[n] for n in self.originals[sha256] if n not in self.unboxed]
        for print_, part in zip(prints, part_names(prints), strict=True):
            if part != print_.part:
                self.every_print[print_.id] = replace(print_, part=part)
            if print_.id in self.prints:
                self.prints[print_.id] = self.every_print[print_.id]

    def _on_remove(self, body: Body) -> None:
        for number in body["prints"]:
            del self.prints[number]

    def _on_thumbnail(self, body: Body) -> None:
        number = body["print"]
        self.thumbnails[number] = body["sha256"]
        self._thumbnails[number, self.every_print[number].cut.region] = body["sha256"]

    def _on_verdict(self, body: Body) -> None:
        number, key = body["print"], recipe(body["version"], body["settings"])
        now = self.every_print[number].cut
        cut = bodies.to_cut(body["cut"]) if "cut" in body else now
        brief = self._briefs[number, cut, key] = bodies.to_brief(body)
        self.records[number, cut, key] = body["sha256"]
        if cut == now:
            self.briefs[key][number] = brief

    def _on_edit(self, body: Body) -> None:
        self.edits[body["print"]] = bodies.to_edit(body)

    def _on_label(self, body: Body) -> None:
        region = self.every_print[body["print"]].cut.region
        given_on = bodies.to_region(body["region"]) if "region" in body else region
        self.labels.add(bodies.to_label(body), given_on, by_time="package" in body)

    def _on_carry(self, body: Body) -> None:
        self.labels.carry(body["id"], bodies.to_marks(body["marks"]), counts=body["counts"])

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
        self.packed[body["id"]] = [self.every_print[n].cut.region for n in body["prints"]]


def _new_print(number: int, index: int, body: Body) -> CasePrint:
    if "parts" not in body:  # each image is one whole print, as in a blind package
        cut = Cut(Region(record=index))
        return CasePrint(number, body["sha256"], index, (), cut, cut)
    part = body["parts"][index]
    cut, amputated = bodies.to_cut(part["cut"]), tuple(part["amputated"])
    return CasePrint(number, body["sha256"], index, (), cut, cut, part["impression"], amputated)
