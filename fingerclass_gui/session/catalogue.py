"""A gallery's prints in the order of their subjects and fingers, and enrolling a case's."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from fingerclass_gui.casework.loading import load_print
from fingerclass_gui.casework.progress import Progress
from fingerclass_gui.casework.searching import (
    Enrolled,
    Enrolment,
    Finger,
    Gallery,
    enrol_print,
    finger_position,
)
from fingerclass_gui.domain.cases import UNEDITED, print_name
from fingerclass_gui.domain.positions import position_words, taken_as
from fingerclass_gui.formats.folders import natural_key
from fingerclass_gui.session.exhibits import FromCase


class Catalogue:
    """It takes a moment to make for a large gallery, and is then quick to filter."""

    def __init__(self, gallery: Gallery) -> None:
        self.prints = sorted(
            gallery.prints.values(),
            key=lambda kept: (
                natural_key(kept.finger.subject),
                kept.finger.subject,
                kept.finger.position,
                kept.finger.name,
            ),
        )
        self.subjects = len({kept.finger.subject for kept in self.prints})
        self._texts = [f"{kept.finger} {kept.original}".casefold() for kept in self.prints]

    def having(self, text: str, hidden: Collection[str]) -> list[Enrolled]:
        """The prints whose subject, finger and file name hold every word of `text`.

        Those of a `hidden` original have no words and come last, or their place would tell.
        """
        places: Sequence[int] = range(len(self.prints))
        for word in text.casefold().split():
            places = [at for at in places if word in self._texts[at]]
        found = [self.prints[at] for at in places]
        shown = [kept for kept in found if kept.sha256 not in hidden]
        return shown if text.split() else shown + [kept for kept in found if kept.sha256 in hidden]


def enrol_from_case(
    gallery: Gallery, prints: Sequence[FromCase], finger: Finger, progress: Progress
) -> Enrolment:
    """Enrol prints as cut, scaled and corrected. An unknown `finger` means each one's own."""
    outcome = Enrolment()
    for done, each in enumerate(prints):
        progress(done, len(prints))
        own = finger_position(each.print.cut.position)
        if own and finger.position and own != finger.position:
            why = f'The case says "{position_words(own)}", not "{finger.words}".'
            outcome.problems.append(f"{each.print.name}: {why}")
            continue
        file = print_name(each.print.files[0])
        print_ = replace(load_print(each.case, each.print, each.ppi), file=file)
        if each.print.filing.plain is not None:  # an examiner's word that it is no latent
            _, impression = taken_as(
                print_.position, print_.impression, plain=each.print.filing.plain
            )
            print_ = replace(print_, impression=impression)
        under = replace(finger, position=finger.position or own)
        corrected = None if each.edit == UNEDITED else each.probe().template
        enrolment = enrol_print(gallery, print_, under, each.print.sha256, template=corrected)
        for name, items in vars(enrolment).items():
            getattr(outcome, name).extend(items)
    return outcome
