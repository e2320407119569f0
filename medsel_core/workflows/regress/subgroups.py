"""The first term's ratio within each level of another column, and one test of whether it differs between them."""

from dataclasses import dataclass

import numpy as np

from medsel_core.data.cohort.building import Cohort
from medsel_core.errors import InputError
from medsel_core.methods.regression.terms import Term, blocks_of, values_of
from medsel_core.stats.estimate import Estimate
from medsel_core.workflows.regress.added import Test, nested_test
from medsel_core.workflows.regress.contrasts import Contrast, contrasts_of
from medsel_core.workflows.regress.plan import Plan, terms_in
from medsel_core.workflows.regress.ratios import complete_rows, fit_among, ratio_in

MOST_SUBGROUPS = 10


@dataclass(frozen=True, eq=False)
class Within:
    level: str
    patients: int
    contrast: Contrast
    equation: int
    ratio: Estimate


@dataclass(frozen=True, eq=False)
class Subgroups:
    column: str
    term: Term
    within: list[Within]
    interaction: Test
    used_firth: bool


def subgroups(cohort: Cohort, plan: Plan) -> list[Subgroups]:
    return [_by(cohort, plan, column) for column in dict.fromkeys(plan.subgroups)]


def _by(cohort: Cohort, plan: Plan, column: str) -> Subgroups:
    """One model, adjusted for the other terms, in which the first term has a slope for each subgroup."""
    term, *others = terms_in(cohort, plan.terms)
    grouping = _grouping(cohort, column, term)
    adjusting = [each for each in others if each.feature.name != column]
    own, levels, *rest = blocks = blocks_of([term, grouping, *adjusting], cohort.sample)
    rows, shared = complete_rows(blocks), np.hstack([levels, *rest])
    members = [values_of(grouping, cohort.sample) == point for point in grouping.points]
    apart = [own * member[:, None] for member in members]
    common, differing, separate = (
        fit_among(np.hstack([shared, *slopes]), cohort.outcomes, rows) for slopes in ([own], [own, *apart[1:]], apart)
    )
    if not (common and differing and separate):
        raise InputError(f"Too few patients have every term to compare the levels of {column}; name fewer terms.")
    within = []
    for equation in range(len(separate.slopes)):
        for contrast in contrasts_of(term, values_of(term, cohort.sample), plan):
            for level, member, place in zip(grouping.levels, members, np.eye(len(members)), strict=True):
                wide = np.append(np.zeros(shared.shape[1]), np.kron(place, contrast.difference))
                ratio = ratio_in(separate, wide, equation).estimate
                patients = len(np.unique(cohort.outcomes.patient[member & rows]))
                within.append(Within(level, patients, contrast, equation, ratio))
    interaction = nested_test(common, differing, cohort.outcomes)
    return Subgroups(column, term, within, interaction, bool(separate.separating.any()))


def _grouping(cohort: Cohort, column: str, term: Term) -> Term:
    if column == term.feature.name:
        raise InputError(f"Subgroups show the ratio of the first term, {term.text}; divide them by another column.")
    if column in cohort.X and cohort.X[column].nunique() > MOST_SUBGROUPS:
        raise InputError(
            f"{column} has too many values for subgroups; derive a column of a few, such as {column} >= a limit."
        )
    return terms_in(cohort, [f"factor(`{column}`)"])[0]
