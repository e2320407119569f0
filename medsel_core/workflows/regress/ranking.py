"""Every other marker, by what it adds to the base."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from medsel_core.data.cohort.building import Cohort
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.regression.terms import MOST_LEVELS, blocks_of, learn_terms
from medsel_core.outcomes.timed import Timed
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.progress import report
from medsel_core.stats.multiplicity import holm
from medsel_core.stats.regression.fitting import Fit
from medsel_core.stats.regression.screening import added_chi_squared, added_cox_chi_squared
from medsel_core.workflows.regress.added import Test, nested_test
from medsel_core.workflows.regress.plan import Plan, terms_in
from medsel_core.workflows.regress.ratios import complete_rows, fit_among


@dataclass(frozen=True)
class Ranked:
    name: str
    rows: int
    test: Test
    p_holm: float


def rank_by_added_value(cohort: Cohort, plan: Plan) -> list[Ranked]:
    """The best first. A marker that cannot be tested in the rows that have the base is passed over."""
    terms = terms_in(cohort, plan.terms)
    blocks, in_base = blocks_of(terms, cohort.sample), {term.feature.name for term in terms}
    rows = complete_rows(blocks)
    if not rows.any():
        raise InputError("No row has every term of the base; leave out the term that has most gaps.")
    sample, base = cohort.sample.take(rows), np.hstack(blocks)[rows]
    known = (~np.isnan(sample.values)).sum(axis=0)
    varies = np.fmax.reduce(sample.values) > np.fmin.reduce(sample.values)
    usable = np.flatnonzero(varies & (known > base.shape[1] + 2))
    markers = [int(j) for j in usable if sample.features[j].name not in in_base]
    tests = _all_at_once(sample, base, markers)
    tests |= _one_by_one(sample, base, [j for j in markers if j not in tests])
    adjusted = holm([test.p for test in tests.values()])
    ranked = [
        Ranked(sample.features[j].name, int(known[j]), test, float(p))
        for (j, test), p in zip(tests.items(), adjusted, strict=True)
    ]
    return sorted(ranked, key=lambda each: (each.test.p, -(each.test.chi_squared or 0)))


def _all_at_once(sample: Sample, base: np.ndarray, markers: list[int]) -> dict[int, Test]:
    """The numbers, where the model is a plain logistic or Cox one."""
    numbers, outcomes = [j for j in markers if sample.features[j].levels is None], sample.outcomes
    if not numbers or not isinstance(outcomes, YesNo) or outcomes.is_repeated:
        return {}
    if isinstance(outcomes, Timed):
        statistics = added_cox_chi_squared(base, sample.values[:, numbers], outcomes)
    else:
        statistics = added_chi_squared(base, sample.values[:, numbers], outcomes.ill)
    return {j: Test(float(chdtrc(1, each)), float(each), 1) for j, each in zip(numbers, statistics, strict=True)}


def _one_by_one(sample: Sample, base: np.ndarray, markers: list[int]) -> dict[int, Test]:
    tests = {}
    bases: dict[bytes, Fit | None] = {}  # markers that have the same gaps share one
    for done, j in enumerate(markers):
        report(done / len(markers))
        alone = sample.select([j])
        [block] = blocks_of(learn_terms([sample.features[j].name], alone), alone)
        if block.shape[1] >= MOST_LEVELS:
            continue
        rows = complete_rows([block])
        if rows.tobytes() not in bases:
            bases[rows.tobytes()] = fit_among(base, sample.outcomes, rows)
        smaller, larger = bases[rows.tobytes()], fit_among(np.hstack([base, block]), sample.outcomes, rows)
        if smaller and larger:
            tests[j] = nested_test(smaller, larger, sample.outcomes)
    return tests
