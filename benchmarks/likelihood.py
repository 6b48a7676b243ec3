"""Fit the weights in matching/strategies.py, after the matcher or the classifier has changed.

python -m benchmarks.likelihood DATA_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.fingers import read_set
from fingerclass_gui.matching.strategies import prior_evidence
from fingerclass_gui.matching.template_array import TemplateArray

TUNING_SETS = ("uareu", "fvc2004-db2")


def main(data: Path) -> None:
    measures, mated = [], []
    for name in TUNING_SETS:
        prints = [each for each in read_set(data, name) if each.template.secondary]
        shelf = TemplateArray(each.template for each in prints)
        for row, probe in enumerate(prints):
            measures.append(prior_evidence(probe.template, shelf)[:, :row])
            mated += [other.finger == probe.finger for other in prints[:row]]
    fit = LogisticRegression(C=np.inf, class_weight="balanced").fit(np.hstack(measures).T, mated)
    print(f"weights {fit.coef_[0].round(1)}, intercept {fit.intercept_[0]:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
