"""Does a marker add to the base? Both models are always judged on the same rows: those that have every term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import chdtrc

from medsel_core.arrays import Floats
from medsel_core.data.cohort.building import FEWEST_TO_VALIDATE, Cohort
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.predictor import Predictor
from medsel_core.methods.regression import RegressionClassifier
from medsel_core.methods.regression.terms import Term, blocks_of, values_of
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import net_benefit
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.multiplicity import holm
from medsel_core.stats.regression.fitting import Fit
from medsel_core.stats.regression.pooling import Pooled, Ratio
from medsel_core.validation.crossvalidation import Validation, corrected_mean, cross_validate
from medsel_core.wording import plural
from medsel_core.workflows.regress import diagnoses
from medsel_core.workflows.regress.contrasts import Contrast, contrasts_of
from medsel_core.workflows.regress.plan import Plan, terms_in
from medsel_core.workflows.regress.ratios import complete_rows, fit_among, ratio_in


@dataclass(frozen=True)
class Test:
    p: float
    chi_squared: float | None  # None for a Wald test, which takes its place where patients have several rows
    freedom: int


@dataclass(frozen=True)
class Gain:
    """Held out, and paired fold by fold."""

    base_auc: Estimate
    auc: Estimate
    net_benefit: Estimate
    treat_from: float | None = None

    @classmethod
    def undefined(cls, reason: str) -> Gain:
        unknown = Estimate.undefined(reason)
        return cls(unknown, unknown, unknown)


@dataclass(frozen=True, eq=False)
class Added:
    term: Term
    patients: int
    test: Test
    ratios: list[tuple[Contrast, int, Ratio]]  # adjusted for the base; with each its equation
    gain: Gain
    cautions: list[str]
    p_holm: float = 1.0  # among the markers that were named


def added_values(cohort: Cohort, plan: Plan) -> list[Added]:
    """Each marker is added to the base on its own."""
    found = [_added(cohort, plan, text) for text in dict.fromkeys(plan.added)]
    adjusted = holm([each.test.p for each in found])
    return [replace(each, p_holm=float(p)) for each, p in zip(found, adjusted, strict=True)]


def nested_test(smaller: Fit, larger: Fit, outcome: Outcome) -> Test:
    """`larger` has the columns of `smaller`, and then more."""
    new = [j for j in range(len(smaller.redundant), len(larger.redundant)) if not larger.redundant[j]]
    freedom = len(new) * len(larger.slopes)
    if not new:
        return Test(1.0, 0.0, 0)
    if outcome.is_repeated:  # the likelihood takes every row for a new patient
        return Test(Pooled([larger]).test(new), None, freedom)
    statistic = max(2 * (larger.log_likelihood - smaller.log_likelihood), 0.0)
    return Test(float(chdtrc(freedom, statistic)), statistic, freedom)


def _added(cohort: Cohort, plan: Plan, text: str) -> Added:
    if text in plan.terms:
        raise InputError(f"{text} is already in the base; name it either as a term or as an added marker.")
    *base, term = terms = terms_in(cohort, [*plan.terms, text])
    blocks = blocks_of(terms, cohort.sample)
    rows, x = complete_rows(blocks), np.hstack(blocks)
    smaller, larger = (fit_among(each, cohort.outcomes, rows) for each in (x[:, : -term.width], x))
    if smaller is None or larger is None:
        raise InputError(
            f"{text} and the base are all known in only {plural(int(rows.sum()), 'row')}, too few to compare; leave "
            "out the term that has most gaps."
        )
    sample = cohort.sample.select(cohort.sample.positions(each.feature.name for each in terms)).take(rows)
    before = np.zeros(x.shape[1] - term.width)
    ratios = [
        (contrast, equation, ratio_in(larger, np.append(before, contrast.difference), equation))
        for equation in range(len(larger.slopes))
        for contrast in contrasts_of(term, values_of(term, cohort.sample), plan)
    ]
    cautions = [*cohort.doubts([term.feature.name]), *diagnoses.separation(terms, larger.separating)]
    test, gain = nested_test(smaller, larger, sample.outcomes), _gain(sample, [each.text for each in base], text, plan)
    return Added(term, sample.outcomes.patients, test, ratios, gain, cautions)


def _gain(sample: Sample[Any], base: Sequence[str], marker: str, plan: Plan) -> Gain:
    outcomes = sample.outcomes
    if min(outcomes.counts) < FEWEST_TO_VALIDATE:
        return Gain.undefined("too few patients to validate")
    without, with_it = (
        cross_validate(partial(_learn, tuple(terms)), sample, plan.seed) for terms in (base, [*base, marker])
    )
    if not isinstance(outcomes, YesNo):
        return Gain(without.performance.auc, with_it.less(without), Estimate.undefined("it needs two classes"))
    threshold = plan.treat_from or min(max(round(outcomes.prevalence, 2), 0.01), 0.99)
    benefit = corrected_mean(_benefits(with_it, outcomes, threshold) - _benefits(without, outcomes, threshold))
    return Gain(without.performance.auc, with_it.less(without), benefit, threshold)


def _learn(terms: tuple[str, ...], sample: Sample) -> Predictor:
    return RegressionClassifier(terms=terms, zone="none").fit_sample(sample).predictor_


def _benefits(validation: Validation[Predictor], outcomes: YesNo, threshold: float) -> Floats:
    """The net benefit in each fold."""
    at = np.array([threshold])
    return np.hstack([net_benefit(fold.assessment.risk, outcomes.weighed(fold.test), at) for fold in validation.folds])
