"""The mixed model of all visits, which learns about those who left from what was seen of them before."""

import warnings
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.data.visits.programme import Course, Pair, Programme
from medsel_core.methods.effectiveness.measures import Measure
from medsel_core.methods.effectiveness.verdicts import ALPHA
from medsel_core.progress import raise_if_stopped, report
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.groups.difference import Difference, independent_terms
from medsel_core.stats.multiplicity import holm

MOST_LOST = 0.1
_ALWAYS_FITTED = 20
_NO_FIT = Difference(Estimate.undefined("the mixed model cannot be fitted"))
_NOT_NEEDED = Difference(Estimate.undefined("not fitted, as the complete cases show nothing"))


def with_mixed_models(programme: Programme, measures: list[Measure], primary: Collection[Pair]) -> list[Measure]:
    """Where an arm lost over a tenth. Among very many measures, only those that could get a verdict are fitted."""
    enrolled = np.bincount(programme.arm)
    lossy = {
        pair for pair in programme.judged if (np.bincount(programme.arm, ~pair.known) > MOST_LOST * enrolled).any()
    }
    tested = [m for m in measures if m.pair.is_judged and m.has_enough and m.main.p is not None]
    others = sorted((m for m in tested if m.pair not in primary), key=lambda m: m.main.p or 0)
    passing = int((holm([m.main.p or 0 for m in others]) < ALPHA).sum())
    wanted = {*primary, *(m.pair for m in others[: passing + _ALWAYS_FITTED])}
    courses = {pair.course for pair in wanted & lossy}
    fits = {}
    for done, course in enumerate(courses):
        raise_if_stopped()
        report(done / len(courses))
        fits[course] = mixed_model(programme, course)

    def fitted(measure: Measure) -> Difference:
        if measure.pair.course not in fits:
            return _NOT_NEEDED
        return fits[measure.pair.course].get((measure.arm, measure.pair.step), _NO_FIT)

    return [replace(m, mixed=fitted(m)) if m.pair in lossy else m for m in measures]


def mixed_model(programme: Programme, course: Course) -> dict[tuple[str, int], Difference]:
    """By treated arm and step: `change ~ visit * (arm + first visit + covariates)`, with an intercept for each patient.

    Each visit has its own variance. With one arm, the estimate is the change of everyone who had a first visit.
    """
    from scipy.linalg import block_diag

    started = np.flatnonzero(~np.isnan(course.values[:, 0]))
    first = course.values[started, 0]
    standard = (first - first.mean()) / (first.std() or 1)
    arms = programme.treated_arms
    steps, patients, designs, changes, scales = [], [], [], [], []
    for step in range(1, len(course.visits)):
        seen = ~np.isnan(course.values[started, step])
        rows = started[seen]
        design = _design(programme, rows, standard[seen])
        if design is None:
            continue
        change = course.values[rows, step] - first[seen]
        scale = np.sqrt(np.linalg.lstsq(design, change)[1].sum() / (len(rows) - design.shape[1]))
        if scale > 1e-9 * np.ptp(change) > 0:
            steps.append(step)
            patients.append(rows)
            designs.append(design)
            changes.append(change / scale)
            scales.append(scale)
    fit = _fit(np.concatenate(changes), block_diag(*designs), np.concatenate(patients)) if steps else None
    if fit is None:
        return {}

    slopes, variances = fit
    found, start = {}, 0
    for step, design, scale in zip(steps, designs, scales, strict=True):
        for column, arm in enumerate(arms, start):
            variance = variances[column]
            if not programme.has_control and design.shape[1] > 1:  # the mean first visit is itself an estimate
                variance += slopes[column + 1] ** 2 / len(started)
            freedom = len(design) - design.shape[1]
            found[arm, step] = Difference.of(float(scale * slopes[column]), float(scale * np.sqrt(variance)), freedom)
        start += design.shape[1]
    return found


def _design(programme: Programme, rows: Ints, first: Floats) -> Floats | None:
    """The terms of one visit, the treated arms first; None if too few patients came to tell them apart."""
    if len(rows) < 2:
        return None
    terms = [programme.arm[rows, None] == np.arange(len(programme.treated_arms))]
    if programme.has_control:
        terms += [np.ones(len(rows)), independent_terms(np.column_stack([first, programme.covariates[rows]]))]
    elif np.ptp(first):
        terms.append(first)
    design = np.column_stack(terms).astype(float)
    return design if len(rows) > design.shape[1] == np.linalg.matrix_rank(design) else None


def _fit(changes: Floats, design: Floats, patients: Ints) -> tuple[Floats, Floats] | None:
    """The coefficients and their variances. `changes` have a residual variance of 1."""
    if len(np.unique(patients)) == len(patients):  # with one row each, the model is least squares
        weights = np.linalg.pinv(design)
        return weights @ changes, (weights**2).sum(axis=1)

    from statsmodels.regression.mixed_linear_model import MixedLM

    with warnings.catch_warnings(action="ignore"):  # it warns of a variance near 0, which is a sound answer
        try:
            fit = MixedLM(changes, design, patients).fit(method=["bfgs", "powell"])
        except np.linalg.LinAlgError:
            return None
    variances = fit.cov_params().diagonal()[: design.shape[1]]
    return (fit.fe_params, variances) if fit.converged and (variances > 0).all() else None
