"""The answers to a finding, as the options that give them."""

import shlex
from collections.abc import Iterable

from medsel_core.data.findings import Answer, Finding
from medsel_core.data.overrides import argument


def as_flags(answers: Iterable[Answer]) -> list[str]:
    """A line for each."""
    return [f"  {each.label}: {shlex.join(argument(each.option, each.value, each.column))}" for each in answers]


def open_findings(findings: Iterable[Finding]) -> list[str]:
    """Lines that tell how to settle each finding that has answers."""
    return [line for each in findings if each.answers for line in (each.sentence, *as_flags(each.answers))]
