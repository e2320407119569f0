"""Rules for several classes. Each votes for its class; for grades, all add to one total."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.features import Feature
from medsel_core.methods.predictor import Reason
from medsel_core.methods.roughset.rules import Rule, all_hold, by_name, total_points
from medsel_core.methods.several.cuts import Bands, Leader
from medsel_core.methods.several.predictors import ClassPredictor, GradePredictor, SeveralPredictor
from medsel_core.outcomes.outcome import Labels
from medsel_core.stats.classes.calibration import Cumulative, Softmax
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.validation.performance import Assessment
from medsel_core.wording import plural

_NO_RULE = "There is no rule that tells the classes apart; raise beta, or add measurements."


@dataclass(frozen=True)
class ClassRule(Rule):
    of_class: int
    is_grade: bool = False  # it says "this grade or worse" or, with negative points, "milder than this grade"

    def about_grade(self, grade: int) -> ClassRule:
        """For a rule of the yes/no question "this grade or above?"."""
        return replace(self, points=self.points if self.of_class else -self.points, of_class=grade, is_grade=True)

    def conclusion(self, labels: Labels) -> str:
        if not self.is_grade:
            name = labels.of_class(self.of_class)
        else:
            name = labels.or_worse(self.of_class) if self.says_ill else labels.or_milder(self.of_class - 1)
        return name if self.is_firm else f"raised chance of {name}"

    def counts(self, labels: Labels) -> str:
        return f"{self.right:,} of {self.whom}"


def class_totals(rules: Sequence[ClassRule], classes: int, features: Sequence[Feature], values: Floats) -> Floats:
    by_class = ([rule for rule in rules if rule.of_class == k] for k in range(classes))
    return np.array([total_points(own, features, values) for own in by_class], dtype=float)


@dataclass(frozen=True)
class RuleList(SeveralPredictor):
    rules: tuple[ClassRule, ...]

    @property
    def score_name(self) -> str:
        return "total"

    @property
    def fewest_known(self) -> int:
        return min(len(self.features), 1)

    @property
    def undecided_note(self) -> str:
        return "no rule holds, or those that hold give no clear lead"

    @property
    def gap_note(self) -> str:
        return "the rules that ask for it could not hold"

    def summary(self, labels: Labels) -> str:
        if not self.rules:
            return _NO_RULE
        strongest = max(self.rules, key=lambda rule: (rule.says_ill, abs(rule.points) * rule.right))
        size = f"{plural(len(self.rules), 'rule')} on {plural(len(self.features), 'measurement')}"
        return f"{size}{', such as' if len(self.rules) > 1 else ':'} {strongest.sentence(labels)}."

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        holding = [(n, rule) for n, rule in enumerate(self.rules, 1) if self._holding(row[None])[n - 1, 0]]
        parts = [Reason(f"Rule {n}: {rule.sentence(labels)} [{rule.vote}]") for n, rule in holding]
        return parts or [Reason("No rule holds for this patient")]

    def _rule_lines(self, labels: Labels) -> list[str]:
        return [f"{n}. {rule.sentence(labels)} [{rule.vote}]" for n, rule in enumerate(self.rules, 1)] or [_NO_RULE]

    def _holding(self, values: Floats) -> Bools:
        columns = by_name(self.features, values)
        return np.array([all_hold(rule.conditions, columns) for rule in self.rules], bool).reshape(-1, len(values))


@dataclass(frozen=True)
class ClassRules(RuleList, ClassPredictor):
    calibration: Softmax
    cut: Leader

    def score(self, values: Floats) -> Floats:
        return class_totals(self.rules, len(self.calibration.intercepts), self.features, values)

    def score_lines(self, labels: Labels) -> list[str]:
        how = "For each class, add the points of its rules that hold; with none, it has 0."
        return [*self._rule_lines(labels), f"{how} A missing value meets no condition."]


@dataclass(frozen=True)
class GradeRules(RuleList, GradePredictor):
    calibration: Cumulative
    cut: Bands

    def score(self, values: Floats) -> Floats:
        return total_points(self.rules, self.features, values).astype(float)

    def assess(self, values: Floats) -> Assessment:
        assessment = super().assess(values)
        assessment.verdict[~self._holding(values).any(axis=0)] = UNDECIDED
        return assessment

    def score_lines(self, labels: Labels) -> list[str]:
        how = "Add the points of every rule that holds; if none does, the answer is undecided."
        return [*self._rule_lines(labels), f"{how} A missing value meets no condition."]
