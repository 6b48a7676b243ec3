"""From trained members and their calibration to a model."""

from fingerclass_gui.engine.models.members import Member
from fingerclass_gui.engine.models.model import Model, Stage
from fingerclass_gui.training.learning.calibration import Calibration

LOOKS = {
    "cnn": "Convolutional network on the ridge flow",
    "forest": "Random forest on a network's features",
    "svm": "Support vector machine on a network's features",
    "knn": "Nearest neighbours in a network's features",
}
UNCALIBRATED = Calibration(gain=1.0, review_below=0.0, reference_from=1.0)


def single(kind: str, member: Member, calibration: Calibration = UNCALIBRATED) -> Model:
    """A model of one member and one stage."""
    stage = Stage(LOOKS[kind], (calibration.gain,), calibration.review_below)
    return Model(kind, (member,), (stage,), calibration.reference_from)
