"""Which two patients each ratio compares. A reference level or a unit changes only this, and refits nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.cohort.building import Cohort
from medsel_core.data.cohort.roles import matching_level
from medsel_core.errors import InputError
from medsel_core.methods.regression.terms import LOG_BASES, Term
from medsel_core.outcomes.classes import as_classes
from medsel_core.wording import exact, number, significant
from medsel_core.workflows.regress.plan import Plan


@dataclass(frozen=True, eq=False)
class Contrast:
    text: str  # such as "per 10" or "Male against Female"
    difference: Floats  # in the term's columns
    level: str | None = None


def with_reference_class_first(cohort: Cohort, plan: Plan) -> Cohort:
    """Unordered classes are each compared with one: the commonest, unless the plan names another."""
    column = cohort.roles.outcome
    wanted = dict(plan.reference).get(column)
    if cohort.outcomes.form != "classes":
        if wanted is not None:
            raise InputError(f"{column} is not an outcome of unordered classes, so it has no reference class.")
        return cohort
    outcomes = as_classes(cohort.outcomes)
    first = outcomes.commonest if wanted is None else matching_level(wanted, outcomes.names, column)
    moved: Any = outcomes.starting_with(first)
    return replace(cohort, outcomes=moved, labels=replace(cohort.labels, levels=moved.names))


def check_choices(plan: Plan, terms: Sequence[Term], outcome: str) -> None:
    """A unit or a reference that applies to nothing would otherwise be passed over in silence."""
    shapes = {name: term.shape for term in terms for name in (term.feature.name, term.text)}
    for name, _ in plan.per:
        if shapes.get(name) in (None, "factor", "spline"):
            raise InputError(f"{name} is not a term with one slope, so its ratio cannot be per an amount of it.")
    for name, _ in plan.reference:
        if shapes.get(name) != "factor" and name != outcome:
            raise InputError(f"{name} is not a term with levels; to give a number levels, name it as factor({name}).")


def contrasts_of(term: Term, values: Floats, plan: Plan) -> list[Contrast]:
    known = values[~np.isnan(values)]
    if term.shape == "factor":
        return _against_reference(term, _chosen(plan.reference, term))
    if term.shape == "spline":
        return [_across_the_middle(term, known)]
    return [_per(term, _chosen(plan.per, term), known)]


def _chosen(choices: Sequence[tuple[str, str]], term: Term) -> str | None:
    return next((choice for name, choice in choices if name in (term.text, term.feature.name)), None)


def _against_reference(term: Term, wanted: str | None) -> list[Contrast]:
    reference = term.levels[0] if wanted is None else matching_level(wanted, term.levels, term.feature.name)
    rows = dict(zip(term.levels, term.columns(np.array(term.points)), strict=True))
    base = rows.pop(reference)
    return [Contrast(f"{level} against {reference}", row - base, level) for level, row in rows.items()]


def _across_the_middle(term: Term, known: Floats) -> Contrast:
    low, high = (significant(quartile, 4) for quartile in np.quantile(known, [0.25, 0.75]))
    if low == high:
        low, high = term.points[0], term.points[-1]
    lower, upper = term.columns(np.array([low, high]))
    return Contrast(f"{exact(high)} against {exact(low)}", upper - lower)


def _per(term: Term, wanted: str | None, known: Floats) -> Contrast:
    is_sd = (wanted or "").casefold() == "sd"
    if is_sd:
        amount = float(term.columns(known).std(ddof=1))
    else:
        amount = _amount(wanted, term) if wanted else _usual_amount(term, known)
    if term.shape == "line" and amount == 1 and len(codes := np.unique(known)) == 2 and np.ptp(codes) == 1:
        return Contrast(f"{term.value_text(codes[1])} against {term.value_text(codes[0])}", np.array([amount]))
    if term.shape in LOG_BASES:
        size = f"{number(LOG_BASES[term.shape] ** min(amount, 300))}-fold rise"
    elif term.feature.levels:
        size = "step" if amount == 1 else f"{number(amount)} steps"
    else:
        size = number(amount) if is_sd else exact(amount)
    return Contrast(f"per SD ({size})" if is_sd else f"per {size}", np.array([amount]))


def _usual_amount(term: Term, known: Floats) -> float:
    """1, unless no two patients differ by that much: the ratio would then be vast, and true of nobody."""
    span = np.ptp(known)
    return float(f"1e{np.floor(np.log10(span)):.0f}") if term.shape == "line" and 0 < span < 1 else 1.0


def _amount(text: str, term: Term) -> float:
    try:
        amount = float(text)
    except ValueError:
        amount = np.nan
    if not 0 < amount < np.inf:
        raise InputError(f"The ratio of {term.text} can be per a number above 0, such as 10 or 0.1, or per sd.")
    return amount
