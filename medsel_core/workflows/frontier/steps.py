"""What each measurement buys: points scores of growing size or cost, beside the ceiling from all measurements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.cohort.building import Cohort
from medsel_core.data.sample import Sample
from medsel_core.methods.boosting import boosted_risk
from medsel_core.methods.typed_numbers import typed_costs
from medsel_core.progress import each
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.roc import mean_auc
from medsel_core.validation.crossvalidation import FOLDS, REPEATS, corrected_mean, validated_auc
from medsel_core.validation.folds import Split, patient_folds
from medsel_core.workflows.catalogue import Method
from medsel_core.workflows.frontier.searches import search_on
from medsel_core.workflows.result import learn
from medsel_core.workflows.yardsticks import yardstick

_LONGEST = 10
CEILINGS = ("ridge regression", "gradient boosting")


@dataclass(frozen=True, eq=False)
class Step:
    settings: Mapping[str, Any]  # of the frontier's method: they give this model again
    features: tuple[str, ...]
    cost: float
    auc: Estimate
    by_fold: Floats

    def less(self, other: Step) -> Estimate:
        """Its AUC less another's, paired fold by fold."""
        return corrected_mean(self.by_fold - other.by_fold)


@dataclass(frozen=True, eq=False)
class Frontier:
    cohort: Cohort
    seed: int
    costs: tuple[str, ...]  # as typed; with none, a measurement costs 1
    steps: tuple[Step, ...]  # held out: the user picks among them after seeing the curve
    recommended: Step  # validated: each fold chose its own size
    without: Mapping[str, Step]  # the search again, denied one of the recommended measurements
    ceiling_name: str
    ceiling: Step
    method: Method


def frontier(cohort: Cohort, costs: Sequence[str] = (), seed: int = 0) -> Frontier:
    """Every plan is followed afresh in each fold, where all of them share one search."""
    cohort.check_enough()
    sample = cohort.sample.as_seen().answered()
    search, prices = search_on(cohort.sample), typed_costs(costs, sample)
    features, order = search.features, search.order(_LONGEST, prices)
    growing: dict[frozenset[str], dict[str, Any]] = {}
    for size, budget in enumerate(prices[order].cumsum().tolist(), 1):
        plan = {"max_measurements": size, "budget": budget, "costs": tuple(costs)}
        growing.setdefault(frozenset(features(plan)), plan)
    denied = features({}) if len(sample.features) > 1 else ()
    plans = [{}, *({"excluded": (name,)} for name in denied), *growing.values()]

    splits = patient_folds(cohort.outcomes, FOLDS, REPEATS, seed)
    areas = np.array(each(partial(_judge_fold, cohort.sample, plans, seed), splits)).T

    def step(plan: Mapping[str, Any], names: tuple[str, ...], by_fold: Floats) -> Step:
        cost = float(prices[sample.positions(names)].sum())
        return Step(search.settings(plan), names, cost, validated_auc(by_fold, cohort.outcomes), by_fold)

    recommended, *others = (step(plan, features(plan), row) for plan, row in zip(plans, areas, strict=False))
    ceilings = dict(zip(CEILINGS, areas[len(plans) :], strict=True))
    best = max(ceilings, key=lambda name: np.nanmean(ceilings[name]))
    steps = sorted(others[len(denied) :], key=lambda each: each.cost)
    without = dict(zip(denied, others, strict=False))
    ceiling = step({}, tuple(cohort.X), ceilings[best])
    return Frontier(cohort, seed, tuple(costs), tuple(steps), recommended, without, best, ceiling, search.method)


def _judge_fold(sample: Sample, plans: Sequence[Mapping[str, Any]], seed: int, split: Split) -> list[float]:
    """The held-out AUC of each plan, and then of each ceiling."""
    train, test = sample.take(split[0]), sample.weighed(split[1])
    search = search_on(train)
    scores = [search.risk(plan, test) for plan in plans]
    scores.append(learn(yardstick(train.outcomes), {}, seed, train).assess_sample(test).risk)
    scores.append(boosted_risk(train.answered(), test, seed))
    return [mean_auc(score, test.outcomes) for score in scores]
