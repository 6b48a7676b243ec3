"""A large case, made quickly: its entries are a real case's, and its images tiny."""

import random
import uuid
from dataclasses import replace
from pathlib import Path

from fingerclass_gui import api
from fingerclass_gui.case import intake
from fingerclass_gui.case.labelling.blinding import identify_examiner
from fingerclass_gui.case.verdicts import verdict_change
from fingerclass_gui.domain.labels import Answer, Label
from fingerclass_gui.formats.exports import encode_image
from fingerclass_gui.store import entries
from fingerclass_gui.store.case import Change
from fingerclass_gui.store.history import now

AT_ONCE = 2000  # prints to a commit
SIDE = 40  # px of an original
SUBJECTS = 100_000  # that names are drawn from, so that a filter keeps the same share at any size
CARDS = 0.1  # the share of the prints that lie ten to a file
TRUTH = api.Rater(api.Role.IMPORT, "truth.csv")
LABELLED = {"Examiner A": 0.5, "Examiner B": 0.2}  # the share of the prints that each has labelled


def make_case(path: Path, size: int) -> None:
    """Each print has a thumbnail, a verdict and an imported label, and some have examiners' too.

    Originals, thumbnails and verdict records are all distinct.
    """
    rng = random.Random(size)
    with api.Case.create(path) as case:
        samples = [
            intake.prepare_file(case, f, case.state.settings) for f in api.find_files(api.SAMPLES)
        ]
        parts = [sample.parts[0] for sample in samples]
        verdicts = [verdict_change(0, p.cut, p.result, case.state.settings).body for p in parts]
        picture = encode_image(api.read_prints(samples[0].file)[0].pixels[:SIDE, :SIDE], "PNG")
        changes: list[Change] = []
        number = 1
        while number <= size:
            count = 10 if number <= size * CARDS else 1
            numbers, number = list(range(number, number + count)), number + count
            cuts = [
                replace(parts[0].cut, position=n + 1 if count > 1 else None) for n in range(count)
            ]
            file = (
                f"/archive/box {number // 500}/s{rng.randrange(SUBJECTS):06}_{number % 10 + 1}.png"
            )
            body = {"file": file, "prints": numbers, "parts": [*map(entries.from_part, cuts)]}
            changes.append(Change("add", body, picture + number.to_bytes(4)))
            for n, cut in zip(numbers, cuts, strict=True):
                own, like = n.to_bytes(4), rng.randrange(len(parts))
                doubt = {"confidence": rng.random(), "needs_review": rng.random() < 0.1}
                verdict = {**verdicts[like], **doubt, "print": n, "cut": entries.from_cut(cut)}
                changes += [
                    Change("thumbnail", {"print": n}, parts[like].thumbnail + own),
                    Change("verdict", verdict, b'{"detail_doubts": [], "print": %d}' % n),
                    _label(n, TRUTH, rng),
                ]
            if number % AT_ONCE == 1 or number > size:
                case.record_all(changes)
                changes.clear()
        for name, share in LABELLED.items():
            chosen = rng.sample(range(1, size + 1), round(size * share))
            rater = api.Rater(api.Role.EXAMINER, identify_examiner(case, name))
            api.start_session(case, name, prints=chosen)
            case.record_all(_label(n, rater, rng) for n in chosen)


def _label(number: int, rater: api.Rater, rng: random.Random) -> Change:
    answer = Answer(api.Level.PATTERN, rng.choice(list(api.Pattern)))
    return Change(
        "label", entries.from_label(Label(uuid.uuid4().hex, now(), number, rater, answer))
    )
