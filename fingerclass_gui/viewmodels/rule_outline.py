"""The whole rule tree as indented rows, with a verdict's steps placed on the path it took."""

from collections.abc import Iterator
from dataclasses import dataclass

from fingerclass_gui.domain.rules import TURN_STEP, Leaf, Rule, Step, with_unit
from fingerclass_gui.domain.verdict import Verdict
from fingerclass_gui.engine.methods import tree_of
from fingerclass_gui.engine.rules.walk import WAIVERS


@dataclass(frozen=True)
class OutlineRow:
    """One branch. It has a `step` if it was taken, and a `leaf` if it ends the walk."""

    depth: int
    condition: str
    question: str
    leaf: Leaf | None
    step: Step | None
    origin: str = ""  # where the rule comes from, unless it is the method's own; or a value
    note: str = ""  # stands in the place of its figures

    @property
    def figures(self) -> str:
        """The step's value, threshold and margin, or nothing for a count that fits its branch."""
        step = self.step
        if step is None or self.note or step.rule == TURN_STEP:
            return self.note
        if step.outcome in WAIVERS:
            return step.outcome
        if step.margin is None:
            return "" if step.value == step.threshold else f"found {step.value}"
        spec = {"mm": ".3f", "mm²": ".0f", "": ".3g"}.get(step.unit, ".1f")
        value, margin = (with_unit(n, step.unit, spec) for n in (step.value, step.margin))
        return f"measured {value}, margin {margin}"


def outline(verdict: Verdict) -> list[OutlineRow]:
    """The turn, if there was one, and then every branch of the tree.

    The failing branch of a check is listed only if it was taken.
    """
    trace, rows = verdict.trace, []
    if (first := trace[0]).rule == TURN_STEP:
        done, _, why = first.outcome.partition(": ")
        trace, rows = trace[1:], [OutlineRow(0, done, first.question, None, first, note=why)]
    return [*rows, *_rows(tree_of(verdict), trace, 0)]


def detail_rows(verdict: Verdict) -> list[OutlineRow]:
    """The steps that gave the FBI's details. With no tree round them, each needs its question."""
    return [
        OutlineRow(0, s.outcome, s.question, None, s, with_unit(s.value, s.unit, ".3g"), s.question)
        for s in verdict.details.trace
    ]


def _rows(rule: Rule, trace: tuple[Step, ...], depth: int) -> Iterator[OutlineRow]:
    is_check = rule.is_check
    origin = "added check" if is_check else ""
    if rule.algorithm:
        origin = f"algorithm {rule.algorithm}"
    branches = list(enumerate(rule.branches))
    for number, branch in reversed(branches) if is_check else branches:
        step = trace[0] if trace and trace[0].branch == number else None
        if is_check and number and not step:
            continue
        then, condition = branch.then, rule.condition(branch)
        if isinstance(then, Rule):
            yield OutlineRow(depth, condition, rule.question, None, step, origin)
            yield from _rows(then, trace[1:] if step else (), depth if is_check else depth + 1)
        else:
            yield OutlineRow(depth, condition, rule.question, then, step, origin)
