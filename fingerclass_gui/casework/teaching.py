"""Training a model on a syllabus, with the report of its validation."""

from dataclasses import dataclass
from pathlib import Path

from fingerclass_gui import __version__
from fingerclass_gui.casework.syllabus import Syllabus
from fingerclass_gui.domain.labels import Answer, Level
from fingerclass_gui.domain.settings import ModelFile
from fingerclass_gui.engine.evidence import model_file
from fingerclass_gui.evaluation import Pair, evaluate
from fingerclass_gui.formats.folders import StrPath
from fingerclass_gui.formats.originals import save_export
from fingerclass_gui.provenance import verdict_digest
from fingerclass_gui.report.results import Report
from fingerclass_gui.store.history import digest
from fingerclass_gui.training.learning.fitting import FOLDS, fit
from fingerclass_gui.training.learning.lessons import Progress, silent


@dataclass(frozen=True)
class Trained:
    """`report` has each print once, judged by a model that was fitted without its finger."""

    data: bytes
    report: Report
    seconds: float

    def save(self, path: StrPath) -> ModelFile:
        """Write the model's file, and return it as a method. Raises OSError."""
        save_export(Path(path), self.data)
        return model_file(path)


def train(syllabus: Syllabus, kind: str, *, seed: int = 0, progress: Progress = silent) -> Trained:
    """Fit a forest, svm, knn or cnn. Raises TrainingError, and whatever `progress` raises."""
    fitted = fit(syllabus.examples, kind, seed=seed, progress=progress)
    pairs = []
    for number, shares in fitted.validation:
        example = syllabus.examples[number]
        truth = Answer(Level.PATTERN, example.pattern, example.reference)
        predicted = Answer(Level.PATTERN, max(shares, key=shares.__getitem__), None, shares)
        pairs.append(Pair(number, truth, predicted, example.finger))
    data, skipped = fitted.to_bytes(), len(syllabus.examples) - len(pairs)
    report = Report(
        evaluate(pairs, Level.PATTERN),
        syllabus.truth,
        f"A new {kind}",
        labels=f"{FOLDS}-fold validation by finger",
        method=kind,
        method_version=__version__,
        method_digest=verdict_digest(ModelFile("", digest(data))),
        settings={"seed": seed},
        hashes={"model": digest(data)},
        set_aside={**syllabus.left_out, "unreadable or blank": skipped},
        notes=(f"Training took {fitted.seconds:.1f} s.", *fitted.notes),
    )
    return Trained(data, report, fitted.seconds)
