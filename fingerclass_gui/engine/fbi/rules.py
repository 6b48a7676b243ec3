"""The questions behind the FBI's details. docs/fbi-rules.md explains them."""

from fingerclass_gui.domain.rules import Branch, Rule
from fingerclass_gui.engine.flow_rules import LOOP_RIDGES

SEPARATE_RIDGES = 2.5  # each loop has its own recurve; an S or a spiral's end shares one
INNER_RIDGES = 1.0  # one recurve that the line from delta to delta cuts
TRACING_RIDGES = 3
SURE_LOOP_RIDGES = 5  # a count that few of NIST's tented arches reach


def _rule(name: str, question: str, quantity: str, least: float, yes: str, no: str) -> Rule:
    """A question whose first branch is taken from `least` upwards."""
    branches = Branch("≥", least, None, yes), Branch("<", least, None, no)
    return Rule(name, question, quantity, "", None, branches)


def _count(question: str) -> Rule:
    return _rule("ridge_count", question, "ridges", 1, "the ridge count", "too few for a loop")


COUNTED = _count("How many ridges does the line from delta to core cut?")
TICKED = _count("How many crossings has the examiner ticked from delta to core?")
SECOND_LOOK = _rule(
    "second_look",
    "Do the ridges round a missing or faint point show where it lies?",
    "points inferred",
    1,
    "the count ends there",
    "they do not",
)
TOO_MANY = _rule(
    "too_many",
    "Are there more ridges from delta to core than a tented arch has?",
    "ridges",
    SURE_LOOP_RIDGES,
    "a loop, and no tented arch",
    "few enough",
)
DELTAS = _rule(
    "whorl_deltas", "Are both deltas on the print?", "deltas", 2, "both are", "it can’t be told"
)
POCKET = _rule(
    "pocket",
    "Does a closer look find a pocket, with its own delta, at the core?",
    "deltas",
    1,
    "a second delta",
    "no second delta",
)
FORMATIONS = _rule(
    "formations",
    "Are there more cores or deltas than one whorl has?",
    "points of a kind",
    3,
    "accidental: two patterns",
    "two at most",
)
TENT = _rule(
    "tent",
    "How many ridges pass between a core and the delta that it opens towards?",
    "ridges",
    LOOP_RIDGES,
    "a loop",
    "accidental: a loop over a tented arch",
)
LOOPS = _rule(
    "loops",
    "How many ridges part the two cores?",
    "ridges",
    SEPARATE_RIDGES,
    "double loop: each has its own shoulders",
    "one centre",
)
RECURVES = _rule(
    "recurves",
    "How many inner recurves does the line from delta to delta cut?",
    "recurves",
    INNER_RIDGES,
    "plain whorl: the line cuts a recurve",
    "central pocket: the line cuts none",
)
TRACING = Rule(
    "tracing",
    "By how many ridges does the ridge from the left delta pass inside the right one?",
    "ridges inside",
    "",
    None,
    (
        Branch("≥", TRACING_RIDGES, None, "inner: three or more inside"),
        Branch("≤", -TRACING_RIDGES, None, "outer: three or more outside"),
        Branch("<", TRACING_RIDGES, None, "meeting: fewer than three either way"),
    ),
)
