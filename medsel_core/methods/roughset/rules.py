"""Rules in the original units, and their vote. The printed rules are the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.features import Feature
from medsel_core.methods.cut import Cut, answer_names
from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.outcomes.yes_no import Labels
from medsel_core.wording import exact, listing, plural

Columns = Mapping[str, tuple[Feature, Floats]]
_HOW_TO_ADD = "Add the points of every rule that holds. A missing value meets no condition."


def by_name(features: Sequence[Feature], values: Floats) -> Columns:
    return {feature.name: (feature, values[:, j]) for j, feature in enumerate(features)}


@dataclass(frozen=True)
class Condition:
    """A number from `low` to below `high`, or a category at one of `levels`. A missing value meets no condition.

    On an ordered scale, `low` and `high` are positions, and say which of its ends the levels reach.
    """

    name: str
    low: float | None = None
    high: float | None = None
    levels: tuple[str, ...] = ()

    def holds(self, columns: Columns) -> Bools:
        feature, x = columns[self.name]
        if feature.levels is not None:
            return np.logical_or.reduce([x == feature.levels.index(level) for level in self.levels])
        return (x >= (-np.inf if self.low is None else self.low)) & (x < (np.inf if self.high is None else self.high))

    @property
    def is_range(self) -> bool:
        return (self.low, self.high) != (None, None)

    @property
    def form(self) -> tuple[object, ...]:
        """What it asks, wherever its limits lie."""
        return (self.name, self.low is None, self.high is None) if self.is_range else (self.name, self.levels)

    def __str__(self) -> str:
        if len(self.levels) > 1 and self.is_range:
            first, *_, last = self.levels
            if self.high is None:
                return f"{self.name} is {first} or more"
            return f"{self.name} is {last} or less" if self.low is None else f"{self.name} is {first} to {last}"
        if self.levels:
            return f"{self.name} is {listing(self.levels, last='or')}"
        if self.high is None:
            return f"{self.name} ≥ {exact(self.low or 0)}"
        return f"{'' if self.low is None else f'{exact(self.low)} ≤ '}{self.name} < {exact(self.high)}"


def all_hold(conditions: Sequence[Condition], columns: Columns) -> Bools:
    return np.logical_and.reduce([condition.holds(columns) for condition in conditions])


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition, ...]
    points: int  # positive towards the outcome
    right: int  # the training rows that it covers in its own class
    covered: int  # all those that it covers
    patients: int  # whom those rows belong to
    is_firm: bool  # within beta even without class weights; otherwise it only shifts the risk

    @property
    def says_ill(self) -> bool:
        return self.points > 0

    @property
    def premise(self) -> str:
        return " AND ".join(map(str, self.conditions))

    @property
    def vote(self) -> str:
        return f"{'+' if self.says_ill else '−'}{plural(abs(self.points), 'point')}"

    @property
    def whom(self) -> str:
        patients = plural(self.patients, "patient")
        return patients if self.patients == self.covered else f"{self.covered:,} rows ({patients})"

    def conclusion(self, labels: Labels) -> str:
        if self.is_firm:
            return labels.ill if self.says_ill else labels.well
        return f"{'raised' if self.says_ill else 'lowered'} risk of {labels.ill}"

    def counts(self, labels: Labels) -> str:
        """Raw counts. Beside a risk, they count those who have the outcome."""
        hits = self.right if self.is_firm or self.says_ill else self.covered - self.right
        return f"{hits:,} of {self.whom}{'' if self.is_firm else ' had it'}"

    def sentence(self, labels: Labels) -> str:
        return f"IF {self.premise} THEN {self.conclusion(labels)}: {self.counts(labels)}"


def total_points(rules: Sequence[Rule], features: Sequence[Feature], values: Floats) -> Ints:
    columns, total = by_name(features, np.asfortranarray(values)), np.zeros(len(values), dtype=np.int64)
    for rule in rules:
        total += rule.points * all_hold(rule.conditions, columns)
    return total


def cut_at_zero(undecided_counts_as_ill: bool) -> Cut:
    """A total of 0 is a tie, or no rule."""
    return Cut(0.0 if undecided_counts_as_ill else 1.0, (0.0, 0.0), is_whole=True)


@dataclass(frozen=True)
class RulePredictor(Predictor):
    rules: tuple[Rule, ...]
    why_no_rule: str = ""

    @property
    def score_name(self) -> str:
        return "total"

    @property
    def has_scale(self) -> bool:
        return bool(self.rules)

    @property
    def fewest_known(self) -> int:
        return min(len(self.features), 1)

    def score(self, values: Floats) -> Floats:
        return total_points(self.rules, self.features, values).astype(float)

    def summary(self, labels: Labels) -> str:
        if not self.rules:
            return self.why_no_rule
        strongest = max(self.rules, key=lambda rule: (rule.says_ill, abs(rule.points) * rule.right))
        return (
            f"{plural(len(self.rules), 'rule')} on {plural(len(self.features), 'measurement')}"
            f"{', such as' if len(self.rules) > 1 else ':'} {strongest.sentence(labels)}."
        )

    def score_lines(self, labels: Labels) -> list[str]:
        rules = [f"{n}. {rule.sentence(labels)} [{rule.vote}]" for n, rule in enumerate(self.rules, 1)]
        return [*(rules or [self.why_no_rule]), _HOW_TO_ADD]

    def cut_lines(self, labels: Labels) -> list[str]:
        if not self._is_cut_at_zero:
            return super().cut_lines(labels)
        return [
            f"A total above 0 suggests {labels.ill}, and below 0 {labels.well}; 0, or no rule, is undecided.",
            f"Where a yes or no is needed, undecided counts as {labels.ill if self.cut.cutoff == 0 else labels.well}.",
        ]

    @property
    def _is_cut_at_zero(self) -> bool:
        return self.cut in (cut_at_zero(True), cut_at_zero(False))

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        columns = by_name(self.features, row[None])
        firing = [(n, rule) for n, rule in enumerate(self.rules, 1) if all_hold(rule.conditions, columns)[0]]
        answer = answer_names(labels)[int(self.assess(row[None]).verdict[0])]
        if not firing:
            return [Reason(f"No rule holds for this patient, so the answer is {answer}")]
        total = sum(rule.points for _, rule in firing)
        parts = [Reason(f"Rule {n}: {rule.sentence(labels)}", float(rule.points)) for n, rule in firing]
        return [Reason(f"The points add up to {total}, which reads as {answer}"), *parts]

    @property
    def undecided_note(self) -> str:
        return "no rule holds, or those that hold are tied" if self._is_cut_at_zero else super().undecided_note

    @property
    def gap_note(self) -> str:
        return "the rules that ask for it could not hold"
