"""Crude and adjusted ratios of the named terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.cohort.building import Cohort
from medsel_core.errors import InputError
from medsel_core.methods.regression.terms import Term, blocks_of, places_of, values_of
from medsel_core.outcomes.outcome import Outcome
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.regression.fitting import Fit, fit
from medsel_core.stats.regression.imputation import imputed
from medsel_core.stats.regression.likelihoods import Likelihood, likelihood_for
from medsel_core.stats.regression.pooling import Pooled, Ratio
from medsel_core.wording import plural
from medsel_core.workflows.regress import diagnoses
from medsel_core.workflows.regress.contrasts import Contrast, check_choices, contrasts_of
from medsel_core.workflows.regress.plan import Plan, terms_in

_CURVE_POINTS = 60
NO_RATIO = Ratio(Estimate.undefined("too few patients"))


@dataclass(frozen=True, eq=False)
class Row:
    term: Term
    contrast: Contrast
    equation: int
    crude: Ratio
    adjusted: Ratio
    complete_case: Ratio | None  # where gaps were imputed


@dataclass(frozen=True, eq=False)
class Curve:
    """A spline's adjusted ratio, against the median."""

    term: Term
    equation: int
    median: float
    values: Floats
    ratios: list[Estimate]
    p_bend: float  # that it is a straight line


@dataclass(frozen=True, eq=False)
class Ratios:
    cohort: Cohort
    plan: Plan
    terms: tuple[Term, ...]
    analysed: Outcome
    complete_rows: int
    rows: list[Row]
    whole_p: dict[str, float]  # of each term, over all of its columns
    drift_p: dict[str, float]  # of each term, where hazards or odds should be proportional
    curves: list[Curve]
    used_firth: bool
    cautions: list[str]

    @property
    def kind(self) -> type[Likelihood]:
        return likelihood_for(self.analysed)

    @property
    def is_imputed(self) -> bool:
        return self.complete_rows < len(self.analysed.patient)


def ratios(cohort: Cohort, plan: Plan) -> Ratios:
    if not plan.terms:
        raise InputError("Name at least one term.")
    if plan.imputations == 1:
        raise InputError("One imputation would hide what is unknown; ask for several, or 0 for complete cases.")
    terms = terms_in(cohort, plan.terms)
    check_choices(plan, (*terms, *(terms_in(cohort, [text])[0] for text in plan.added)), cohort.roles.outcome)
    blocks, places = blocks_of(terms, cohort.sample), places_of(terms)
    complete = complete_rows(blocks)
    outcome, tables = _tables(blocks, complete, cohort.outcomes, plan)
    x = np.hstack(tables[0])
    diagnoses.check_estimable(terms, x, outcome)
    adjusted = Pooled([fit(np.hstack(table), outcome) for table in tables])
    of_complete = fit_among(np.hstack(blocks), cohort.outcomes, complete) if len(tables) > 1 else None

    rows, curves, alone = [], [], []
    for j, (term, own) in enumerate(zip(terms, places, strict=True)):
        differing = tables if np.isnan(blocks[j]).any() else tables[:1]
        alone.append(Pooled([fit(table[j], outcome) for table in differing]))
        values, widen = values_of(term, cohort.sample), np.eye(x.shape[1])[own]
        for equation in range(adjusted.equations):
            for contrast in contrasts_of(term, values, plan):
                wide = contrast.difference @ widen
                beside = ratio_in(of_complete, wide, equation) if len(tables) > 1 else None
                crude = alone[j].ratio(contrast.difference, equation)
                rows.append(Row(term, contrast, equation, crude, adjusted.ratio(wide, equation), beside))
            if term.shape == "spline":
                curves.append(_curve(term, values, adjusted, own, equation))

    separating = np.any([each.separating for each in adjusted.fits], axis=0)
    drift = diagnoses.drift(terms, x, adjusted.fits[0], outcome)
    cautions = [
        *cohort.doubts([term.feature.name for term in terms]),
        *diagnoses.separation(terms, separating),
        *diagnoses.collinearity(terms, x),
        *diagnoses.few_events(adjusted.fits[0].slopes.size, outcome),
        *diagnoses.few_clusters(outcome),
        *diagnoses.many_gaps(terms, blocks),
        *diagnoses.drifting(drift, outcome),
    ]
    whole_p = {term.text: adjusted.test(own) for term, own in zip(terms, places, strict=True)}
    rows.sort(key=lambda row: row.equation)
    used_firth = bool(separating.any() or (of_complete and of_complete.separating.any()))
    return Ratios(cohort, plan, terms, outcome, int(complete.sum()), rows, whole_p, drift, curves, used_firth, cautions)


def complete_rows(blocks: Sequence[Floats]) -> Bools:
    return ~np.isnan(np.hstack(blocks)).any(axis=1)


def fit_among(x: Floats, outcome: Outcome, rows: Bools) -> Fit | None:
    """None where these rows are too few."""
    if rows.sum() <= x.shape[1] + 1:
        return None
    among = outcome.take(rows)
    if not likelihood_for(among).events(among):
        return None
    try:
        return fit(x[rows], among)
    except InputError:
        return None


def ratio_in(fitted: Fit | None, contrast: Floats, equation: int = 0) -> Ratio:
    if fitted is None or not fitted.can_estimate(contrast):
        return NO_RATIO
    return Pooled([fitted]).ratio(contrast, equation)


def _tables(blocks: list[Floats], complete: Bools, outcome: Outcome, plan: Plan) -> tuple[Outcome, list[list[Floats]]]:
    """The outcome of the rows that are analysed, and one table of them without gaps or several."""
    if plan.imputations and not complete.all():
        return outcome, imputed(blocks, likelihood_for(outcome).for_imputing(outcome), plan.imputations, plan.seed)
    if complete.sum() < 2:
        raise InputError(f"Every term is known in only {plural(int(complete.sum()), 'row')}; impute, or name fewer.")
    return outcome.take(complete), [[block[complete] for block in blocks]]


def _curve(term: Term, values: Floats, adjusted: Pooled, own: list[int], equation: int) -> Curve:
    low, median, high = np.nanquantile(values, [0.01, 0.5, 0.99])
    grid = np.linspace(low, high, _CURVE_POINTS)
    contrasts = np.zeros((len(grid), adjusted.fits[0].slopes.shape[1]))
    contrasts[:, own] = term.columns(grid) - term.columns(np.array([median]))
    estimates = [adjusted.ratio(contrast, equation).estimate for contrast in contrasts]
    return Curve(term, equation, float(median), grid, estimates, adjusted.test(own[1:]))
