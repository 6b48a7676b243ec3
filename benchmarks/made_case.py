"""A large case, made quickly: its entries are a real case's, and its images tiny."""

import random
import uuid
from dataclasses import replace
from pathlib import Path

from fingerclass_gui import api
from fingerclass_gui.case import intake
from fingerclass_gui.case.verdicts import summarise
from fingerclass_gui.domain.labels import Answer, Label
from fingerclass_gui.formats.exports import encode_image
from fingerclass_gui.store.history import now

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
        samples = [intake.prepare_file(case, f, case.settings) for f in api.find_files(api.SAMPLES)]
        parts = [sample.parts[0] for sample in samples]
        summaries = [summarise(part.result.verdict) for part in parts if part.result.verdict]
        picture = encode_image(api.read_prints(samples[0].file)[0].pixels[:SIDE, :SIDE], "PNG")
        with case.transaction():
            while (number := case.prints.next_id) <= size:
                positions = range(1, 11) if number <= size * CARDS else [None]
                cuts = [replace(parts[0].cut, position=position) for position in positions]
                name = f"s{rng.randrange(SUBJECTS):06}_{number % 10 + 1}.png"
                file, data = f"/archive/box {number // 500}/{name}", picture + number.to_bytes(4)
                for n in case.prints.add(file, data, [(cut, None) for cut in cuts]):
                    like = rng.randrange(len(parts))
                    doubted = rng.random() < 0.1
                    summary = replace(
                        summaries[like], confidence=rng.random(), needs_review=doubted
                    )
                    record = {"detail_doubts": [], "print": n}
                    case.prints.set_thumbnail(n, parts[like].thumbnail + n.to_bytes(4))
                    case.verdicts.add(n, cuts[n - number], case.settings, summary, record)
                    case.labels.add(_label(n, TRUTH, rng))
        for name, share in LABELLED.items():
            chosen = rng.sample(range(1, size + 1), round(size * share))
            session = api.start_session(case, name, prints=chosen)
            with case.transaction():
                for n in chosen:
                    case.labels.add(_label(n, session.rater, rng))


def _label(number: int, rater: api.Rater, rng: random.Random) -> Label:
    answer = Answer(api.Level.PATTERN, rng.choice(list(api.Pattern)))
    return Label(uuid.uuid4().hex, now(), number, rater, answer)
