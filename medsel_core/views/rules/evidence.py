"""What stands behind each rule: its patients, its interval, and how it fared across the folds."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from medsel_core.methods.roughset import RoughSetClassifier
from medsel_core.methods.roughset.rules import Rule, RulePredictor, all_hold, by_name
from medsel_core.outcomes.outcome import UNKNOWN
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.diagnostic import TwoByTwo
from medsel_core.stats.estimate import Estimate
from medsel_core.validation.crossvalidation import REPEATS
from medsel_core.wording import percent, plural
from medsel_core.workflows.result import Result


def model_of(result: Result) -> RoughSetClassifier:
    assert isinstance(result.model, RoughSetClassifier)
    return result.model


@dataclass(frozen=True)
class Evidence:
    """Each patient weighs the same, and the classes are not weighted."""

    number: int
    rule: Rule
    support: float
    confidence: Estimate  # apparent
    recurs: int  # folds that found a rule of the same form
    folds: int  # 0 without validation
    held_out: Estimate  # the confidence of those folds' rules in the patients that they had not seen
    is_weighted: bool  # some patient has several rows

    def text(self) -> str:
        covers = f"Covers {percent(self.support)} of patients."
        if self.is_weighted:
            covers = (
                f"Covers {plural(self.rule.covered, 'row')}: {percent(self.support)} when each patient weighs the same."
            )
        apparent = f"{covers} Apparent confidence {self.confidence.text(percent)}."
        if not self.folds:
            return apparent
        if not self.recurs:
            return f"Found again in none of {self.folds} folds, so it may be luck. {apparent}"
        held_out = "" if self.held_out.value is None else f", and right in {self.held_out.text(percent)} held out"
        return f"Found again in {self.recurs} of {self.folds} folds{held_out}. {apparent}"


def _form(rule: Rule) -> Hashable:
    """A rule without its numbers, since every fold finds its own cuts."""
    return rule.says_ill, frozenset(condition.form for condition in rule.conditions)


def _confidence(rule: Rule, weights: np.ndarray, outcomes: YesNo) -> Estimate:
    """Its interval counts real patients, whatever they weigh."""
    ill, well = weights @ outcomes.ill, weights @ ~outcomes.ill
    return TwoByTwo(0, 0, 0, 0, outcomes.worth).share(ill if rule.says_ill else well, ill, well)


def evidence(result: Result, numbers: Sequence[int] | None = None) -> list[Evidence]:
    """For the rules with these numbers, counted from 1, or for all."""
    sample, rules = result.cohort.sample, model_of(result).rules_
    columns, weights = by_name(sample.features, sample.values), sample.outcomes.weights
    folds = result.validation.folds if result.validation else ()
    twins: dict[Hashable, list[tuple[Rule, np.ndarray]]] = {}
    for fold in folds:
        assert isinstance(fold.model, RulePredictor)
        for form, twin in {_form(each): each for each in fold.model.rules[::-1]}.items():  # the strongest of a form
            twins.setdefault(form, []).append((twin, fold.test))

    def of(number: int) -> Evidence:
        rule = rules[number - 1]
        covered, unseen = weights * all_hold(rule.conditions, columns), np.zeros(len(weights))
        again = twins.get(_form(rule), [])
        for twin, test in again:
            unseen[test] += weights[test] * all_hold(twin.conditions, columns)[test] / REPEATS
        apparent, held_out = (_confidence(rule, part, sample.outcomes) for part in (covered, unseen))
        support = covered.sum() / weights.sum()
        return Evidence(number, rule, support, apparent, len(again), len(folds), held_out, sample.outcomes.is_repeated)

    return [of(number) for number in (range(1, len(rules) + 1) if numbers is None else numbers)]


def patients_of(result: Result, rule: Rule) -> pd.DataFrame:
    """The rows that a rule covers, those that contradict it first. The index counts the table's rows from 1."""
    cohort = result.cohort
    covered = all_hold(rule.conditions, by_name(cohort.sample.features, cohort.sample.values))
    rows, agrees = cohort.X.index[covered], cohort.outcomes.ill[covered] == rule.says_ill
    names = [cohort.roles.patient, *(condition.name for condition in rule.conditions), *cohort.roles.outcome_columns]
    patients = cohort.table.frame.loc[rows, [name for name in names if name]]
    is_unknown = cohort.outcomes.truth[covered] == UNKNOWN
    verdicts = np.select([is_unknown, agrees], ["not known: censored", "right"], "wrong")
    patients.insert(0, "The rule is", verdicts, allow_duplicates=True)
    return patients.set_axis(rows + 1).rename_axis("Row").iloc[np.argsort(agrees | is_unknown, kind="stable")]
