"""What a case's history adds up to. Each kind of entry has one method, named for it."""

import bisect
import json
from dataclasses import replace

from fingerclass_gui.domain.cases import UNFILED, CasePrint, Cut, FingerCondition, Mode, Session
from fingerclass_gui.domain.labels import Label, Level, Rater, Role
from fingerclass_gui.domain.prints import Region
from fingerclass_gui.store import entries
from fingerclass_gui.store.history import START, Body, Entry
from fingerclass_gui.store.holdings import Holdings
from fingerclass_gui.store.part_names import part_names

NOBODY = ""  # the examiner, until someone gives a name
# What a person decides.
WORK = ("edit", "label", "note", "session", "package", "cut", "box", "filing", "finger", "panel")


def recipe(verdict: Body) -> str:
    """A key for all that a verdict's entry says made it. Those of 0.2.0 name no digest."""
    made_by = verdict["version"], verdict.get("digest"), verdict["settings"]
    return json.dumps(made_by, sort_keys=True)


class State(Holdings):
    _entry = START  # the one being applied

    _withdrawn = "", 0  # the last label to be withdrawn, and by which entry

    def could_have_seen_answer(self, rater: Rater, print_id: int) -> bool:
        """Whether a label that this rater gave now would be assisted. Blindness is decided here.

        It is so once they were shown the print's verdict or others' labels, gave it an assisted
        label, or looked at the figures or the list after first labelling it. An adjudicator is
        meant to see the opinions, so those do not count against a ruling. Entry numbers are
        compared, so neither a later label nor a wrong clock can undo any of this.
        """
        if print_id in self.seen[rater.name]:
            return True
        if rater.role is Role.EXAMINER and print_id in self.saw_labels[rater.name]:
            return True
        first = self.labels.first_entry(rater, print_id)
        looks = (by.get(name, 0) for by in self.reviews.values() for name in (rater.name, NOBODY))
        return first is not None and first < max(looks, default=0)

    def may_withdraw(self, label: Label) -> bool:
        """A blind label must stand once its examiner could have seen how it compares."""
        return label.assisted or not self.could_have_seen_answer(label.rater, label.print_id)

    def round_of(self, label: Label) -> int:
        """How many rulings and looks at the figures preceded its rater's first label of a print."""
        first = self.labels.first_entry(label.rater, label.print_id)
        return bisect.bisect_left(self.round_ends, first or label.entry)

    def apply(self, entry: Entry) -> None:
        self._entry, body = entry, json.loads(entry.body)
        self.has_work |= entry.kind in WORK and "stored" not in body
        getattr(self, f"_on_{entry.kind}")(body)

    def _on_create(self, body: Body) -> None:
        self.package = body["package"]

    def _on_settings(self, body: Body) -> None:
        self.settings = entries.to_settings(body)

    def _on_add(self, body: Body) -> None:
        sha256, file = body["sha256"], body["file"]
        numbers = self.originals.setdefault(sha256, list(body["prints"]))
        if body.get("refused"):
            self.refused[sha256] = [(record, reason) for record, reason in body["refused"]]
        for index, number in enumerate(numbers):
            print_ = self.every_print.get(number) or _new_print(number, index, body)
            if file not in print_.files:
                print_ = replace(print_, files=(*print_.files, file))
            self.every_print[number] = print_
        for number in body["prints"]:
            self.prints.put_on(number, self._entry.seq)
        self.unboxed.discard(*body["prints"])
        self._name_parts(sha256)

    def _on_box(self, body: Body) -> None:
        number, beside = body["print"], self.every_print[body["beside"]]
        numbers, cut = self.originals[beside.sha256], entries.to_cut(body["cut"])
        print_ = replace(beside, id=number, index=len(numbers), cut=cut, first=cut, drawn=True)
        self.every_print[number] = replace(print_, filing=UNFILED)
        self.prints.put_on(number, self._entry.seq)
        self.originals[beside.sha256] = [*numbers, number]
        self._name_parts(print_.sha256)

    def _on_cut(self, body: Body) -> None:
        number, cut = body["print"], entries.to_cut(body["cut"])
        print_ = self.every_print[number] = replace(self.every_print[number], cut=cut)
        self.last_cut.put(number, self._entry.seq)
        if body["listed"]:
            self.prints.put_on(number, self._entry.seq)
            self.unboxed.discard(number)
        elif number in self.prints:
            self.prints.take_off(number)
            self.unboxed.add(number)
        self._name_parts(print_.sha256)
        # Only what was made on this very cut is in sight. The rest waits for an undo.
        self.thumbnails.pop(number, None)
        if thumbnail := self._thumbnails.get(number, {}).get(cut.region):
            self.thumbnails[number] = thumbnail
        for key, briefs in self.briefs.items():
            briefs.pop(number, None)
            if made := self.verdicts[key].get(number, {}).get(cut):
                briefs[number] = made[0]

    def _on_filing(self, body: Body) -> None:
        print_ = self.every_print[body["print"]]
        self.every_print[print_.id] = replace(print_, filing=entries.to_filing(body))
        self._name_parts(print_.sha256)

    def _on_finger(self, body: Body) -> None:
        key = body["subject"], body["finger"]
        self.conditions.pop(key, None)
        if body["condition"]:
            self.conditions[key] = FingerCondition(body["condition"])

    def _name_parts(self, sha256: str) -> None:
        numbers, self.revision = self.originals[sha256], self._entry.seq
        self.size = max(self.size, max(numbers) + 1)
        prints = [self.every_print[n] for n in numbers if n not in self.unboxed]
        for print_, part in zip(prints, part_names(prints), strict=True):
            if part != print_.part:
                self.every_print[print_.id] = replace(print_, part=part)
            self.names.put(print_.id, self.every_print[print_.id].name.casefold().replace("\0", ""))
            self.eldest.put(print_.id, numbers[0])

    def _on_remove(self, body: Body) -> None:
        self.revision = self._entry.seq
        for number in body["prints"]:
            self.prints.take_off(number)

    def _on_thumbnail(self, body: Body) -> None:
        number, sha256 = body["print"], body["sha256"]
        region = self.every_print[number].cut.region
        self.thumbnails[number] = sha256
        self._thumbnails[number] = {**self._thumbnails.get(number, {}), region: sha256}

    def _on_verdict(self, body: Body) -> None:
        number, key = body["print"], recipe(body)
        now, brief = self.every_print[number].cut, entries.to_summary(body)
        cut = entries.to_cut(body["cut"]) if "cut" in body else now
        made, briefs = self.verdicts.enrolled(key), self.briefs.enrolled(key)
        made[number] = {**made.get(number, {}), now if cut == now else cut: (brief, body["sha256"])}
        if cut == now:
            briefs[number] = brief

    def _on_edit(self, body: Body) -> None:
        self.edits[body["print"]] = entries.to_edit(body)

    def _on_label(self, body: Body) -> None:
        region = self.every_print[body["print"]].cut.region
        given_on = entries.to_region(body["region"]) if "region" in body else region
        label = replace(entries.to_label(body), entry=self._entry.seq)
        if label.rater.role is not Role.IMPORT:
            label = self._as_given(label)
        self.labels.add(label, given_on, by_time="package" in body)

    def _as_given(self, label: Label) -> Label:
        """A person's label with what they could have seen, whatever its entry claims."""
        rater, number = label.rater, label.print_id
        if rater.role is Role.ADJUDICATOR:
            self.round_ends.append(label.entry)
            self.saw_labels.enrolled(rater.name).add(number)
            if not label.opinions:  # formats 1 and 2 showed them all
                examiners = self.labels.raters(Role.EXAMINER)
                shown = (one.name for one in examiners if self.labels.latest(one, number))
                label = replace(label, opinions=tuple(shown))
        if label.assisted:
            self.saw_labels.enrolled(rater.name).add(number)
        elif self.could_have_seen_answer(rater, number) and not self._only_adds_note(label):
            label = replace(label, assisted=True)
        return label

    def _only_adds_note(self, label: Label) -> bool:
        """Formats 1 and 2 noted a label by withdrawing it and giving it again in the next entry."""
        label_id, entry = self._withdrawn
        if entry != label.entry - 1:
            return False
        old = self.labels.given[label_id]
        return old.note != label.note and old == replace(label, id=old.id, at=old.at, note=old.note)

    def _on_carry(self, body: Body) -> None:
        self.labels.carry(body["id"], entries.to_marks(body["marks"]), counts=body["counts"])

    def _on_withdraw(self, body: Body) -> None:
        self.labels.withdraw(body["id"])
        self._withdrawn = body["id"], self._entry.seq

    def _on_note(self, body: Body) -> None:
        self.notes[body["examiner"], body["print"]] = body["text"]
        if body.get("label", "") in self.labels.given:
            self.labels.annotate(body["label"], body["text"])
        if "source" in body:
            self.merged_notes[body["source"]] = True

    def _on_identify(self, body: Body) -> None:
        # What was looked at before anyone gave a name is put down to whoever gives the next.
        for known in (self.seen, self.saw_labels):
            nameless = list(known[NOBODY])
            known[NOBODY].discard(*nameless)
            known.enrolled(body["examiner"]).add(*nameless)
        self.shown[NOBODY].discard(*self.shown[NOBODY])

    def _on_see(self, body: Body) -> None:
        for known in (self.saw_labels,) if body["what"] == "labels" else (self.seen, self.shown):
            known.enrolled(body["examiner"]).add(body["print"])

    def _on_review(self, body: Body) -> None:
        what = body.get("what", "figures")
        self.reviews.setdefault(what, {})[body["examiner"]] = self._entry.seq
        if what == "figures":
            self.round_ends.append(self._entry.seq)

    def _on_panel(self, body: Body) -> None:
        self.panel = body["examiners"]

    def _on_uncover(self, body: Body) -> None:
        self.uncovered.enrolled(body["examiner"]).add(body["print"])

    def _on_session(self, body: Body) -> None:
        details = Level(body["level"]), Mode(body["mode"]), tuple(body["prints"])
        self.sessions[body["id"]] = Session(body["id"], body["examiner"], *details)
        self.enlisted.enrolled(str(body["id"])).add(*body["prints"])
        if body["mode"] == Mode.BLIND:
            self.shown[body["examiner"]].discard(*body["prints"])

    def _on_skip(self, body: Body) -> None:
        self.skips.enrolled(str(body["session"]))[body["print"]] = self._entry.seq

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
    cut = entries.to_cut(part["cut"])
    return CasePrint(number, body["sha256"], index, (), cut, cut, part["impression"])
