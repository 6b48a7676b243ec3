"""A cascade: each stage asks more members, and only about prints that the last left in doubt."""

from dataclasses import dataclass

import numpy as np

from fingerclass_gui.engine.analysis import Analysis
from fingerclass_gui.engine.models.heads import PATTERNS, softmax
from fingerclass_gui.engine.models.judgement import Judgement, Look
from fingerclass_gui.engine.models.members import Member
from fingerclass_gui.engine.models.views import subject_of


@dataclass(frozen=True)
class Stage:
    """Its probabilities are the softmax of the members' scores, each times its weight.

    The weights carry the calibration. A member whose weight is 0 is not run.
    """

    name: str
    weights: tuple[float, ...]
    threshold: float


@dataclass(frozen=True, eq=False)
class Model:
    """`reference_from` is the least probability at which the runner-up is named.

    `name` and `sha256` are those of the file that it was read from.
    """

    kind: str
    members: tuple[Member, ...]
    stages: tuple[Stage, ...]
    reference_from: float
    name: str = ""
    sha256: str = ""

    def judge(self, analysis: Analysis, turn: float = 0.0) -> Judgement:
        """Judge a print as it stands after turning it `turn` degrees anticlockwise.

        With no foreground, every pattern is as likely as another and the answer is doubtful.
        """
        subject = subject_of(analysis)
        scores = np.zeros((len(self.members), len(PATTERNS)))
        asked, looks = set(), []
        for stage in self.stages:
            for i, member in enumerate(self.members):
                if subject and stage.weights[i] and i not in asked:
                    scores[i] = member.scores(subject, turn)
                    asked.add(i)
            belief = softmax(stage.weights @ scores)
            looks.append(
                Look(stage.name, dict(zip(PATTERNS, belief.tolist(), strict=True)), stage.threshold)
            )
            if looks[-1].settled:
                break
        last, second = looks[-1], np.argsort(-belief, kind="stable")[1]
        reference = PATTERNS[second] if subject and belief[second] >= self.reference_from else None
        doubtful = not (subject and last.settled)
        return Judgement(last.probabilities, last.pattern, reference, doubtful, tuple(looks))
