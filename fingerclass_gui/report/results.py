"""An evaluation together with what a reviewer must know of how it came about."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from fingerclass_gui import __version__
from fingerclass_gui.evaluation import Evaluation
from fingerclass_gui.evaluation.agreement import Agreement
from fingerclass_gui.evaluation.thresholds import Sweep
from fingerclass_gui.report.wording import counted

# Why a print is set aside.
HIDDEN, ASSISTED = "hidden until labelled", "with an assisted label"
OWN_TRUTH = "whose truth the scored labels helped to make"
# Which labels were counted.
BLIND, MIXED, ASSISTED_ONLY = "Blind labels", "Blind and assisted labels", "Assisted labels only"


@dataclass(frozen=True, eq=False)
class Report:
    """`truth` and `predictions` name the two sides, and `labels` says which labels were counted.

    `method`, its version and digest, and `settings` are those of the verdicts, where known.
    `hashes` fix the inputs. `set_aside` counts, by reason, the prints that never made a pair.
    """

    evaluation: Evaluation
    truth: str
    predictions: str
    labels: str = ""
    method: str | None = None
    method_version: str | None = None
    settings: dict[str, Any] | None = None
    hashes: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    agreement: Agreement | None = None
    conflicts: int = 0
    method_digest: str | None = None

    @property
    def title(self) -> str:
        return f"{self.predictions} against {self.truth}"

    @property
    def subtitle(self) -> str:
        n = self.evaluation.n
        parts = f"{self.evaluation.level.title_words} level", f"{n:,} print{'s' * (n != 1)}"
        return " · ".join(filter(None, (*parts, self.labels)))

    @property
    def left_out(self) -> dict[str, int]:
        """Every print that is in no figure, by reason."""
        return dict(Counter(self.set_aside) + Counter(self.evaluation.left_out))

    @property
    def facts(self) -> list[tuple[str, str]]:
        """How the figures came about, as (heading, text)."""
        settings = (f"{k} {v}" for k, v in (self.settings or {}).items() if v is not None)
        left_out = [f"{count:,} {reason}" for reason, count in self.left_out.items()]
        facts = [
            ("Truth", self.truth),
            ("Predictions", self.predictions),
            ("Labels", self.labels),
            ("Counted", counted(self.evaluation.level)),
            ("Method", self.method),
            ("Method version", self.method_version),
            ("Method digest", self.method_digest),
            ("Settings", ", ".join(settings)),
            *((f"{name.capitalize()} hash", digest) for name, digest in self.hashes.items()),
            *(("Left out", line) for line in left_out or ["Nothing"]),
            *(("Note", note) for note in self.notes),
            ("Evaluated by", f"FingerClass {__version__}"),
        ]
        return [(heading, text) for heading, text in facts if text]
