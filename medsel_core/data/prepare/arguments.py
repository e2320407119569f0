"""How the command line spells steps."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from medsel_core.data.prepare.steps import Carry, Criterion, Derived, Join, OneRow, Stack, Step

# The order in which the options are done. Derived columns and criteria give one table in either order.
_TURN = {Stack: 0, Join: 1, Carry: 2, OneRow: 2, Derived: 3, Criterion: 3}


def step_arguments(steps: Sequence[Step]) -> list[str]:
    """The options that repeat these steps; `--step` spells those that the other options would do out of turn."""
    for first in range(len(steps) + 1):
        if _fit_the_options(steps[first:]):
            break
    spelt_out = [f"--step={json.dumps(asdict(step), ensure_ascii=False)}" for step in steps[:first]]
    return [*spelt_out, *(word for step in steps[first:] for word in _options(step))]


def _fit_the_options(steps: Sequence[Step]) -> bool:
    turns = [_TURN[type(step)] for step in steps]
    once = [turn for turn in turns if turn < _TURN[Derived]]
    excludes = [step.excludes for step in steps if isinstance(step, Criterion)]
    return turns == sorted(turns) and len(once) == len(set(once)) and excludes == sorted(excludes)


def _options(step: Step) -> list[str]:
    named: list[tuple[str, str | None]]
    match step:
        case Criterion():
            named = [("exclude" if step.excludes else "where", step.formula)]
        case Derived():
            named = [("derive", step.sentence)]
        case Carry():
            return ["--carry", *_flags([("per", step.patient), ("ordered-by", step.visit or "")])]
        case OneRow():
            named = [("one-row", step.take), ("per", step.patient), ("ordered-by", step.visit or "")]
            named += [("decision-visit", step.decision), *(("later", name) for name in step.outcomes)]
            named += [("take", f"{name}={rule}") for name, rule in step.rules]
        case Stack():
            named = [("stack", file) for file in step.files]
        case Join():
            named = [("join", step.file), ("repeats", None if step.repeats == "refuse" else step.repeats)]
            named += [("on", here if here == there else f"{here}={there}") for here, there in step.on]
            if step.matched_only:
                return [*_flags(named), "--matched-only"]
    return _flags(named)


def _flags(named: Sequence[tuple[str, str | None]]) -> list[str]:
    return [f"--{flag}={value}" for flag, value in named if value is not None]
