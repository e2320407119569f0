"""What is wrong with a regression, in plain words and with the next step."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.errors import InputError
from medsel_core.methods.regression.terms import Term, places_of
from medsel_core.outcomes.classes import as_classes
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.timed import Timed
from medsel_core.stats.multiplicity import holm
from medsel_core.stats.regression.fitting import Fit, redundant_columns, standardised
from medsel_core.stats.regression.likelihoods import likelihood_for
from medsel_core.stats.regression.proportionality import brant_p, drift_p
from medsel_core.wording import listing, p_is, percent, plural

_EVENTS_FOR_A_PARAMETER = 10
_HIGHEST_INFLATION = 10  # of a variance
_FEWEST_CLUSTERS = 30
_MOST_GAPS = 0.4
_DRIFTS = {
    "hazards": (
        "its effect changes over follow-up, so its hazard ratio is only an average. Report the risk by a horizon, "
        "under Model, or analyse early and late follow-up apart."
    ),
    "odds": (
        "its effect differs from one cut between grades to the next, so its odds ratio is only an average. For a ratio "
        "of each grade, analyse the grades as separate classes."
    ),
}


def check_estimable(terms: Sequence[Term], x: Floats, outcome: Outcome) -> None:
    if not likelihood_for(outcome).events(outcome):
        raise InputError("An outcome group has no patient with every term known; impute the gaps, or name fewer terms.")
    if x.shape[1] + 1 >= outcome.patients:
        raise InputError(
            f"{plural(outcome.patients, 'patient')} cannot give {plural(x.shape[1], 'ratio')}; name fewer terms."
        )
    z = standardised(x)[0]
    redundant = redundant_columns(z)
    if not redundant.any():
        return
    first = int(redundant.argmax())
    involved = np.arange(len(redundant)) == first
    involved[:first] = np.abs(np.linalg.lstsq(z[:, :first], z[:, first])[0]) > 1e-6
    names = _named(terms, involved)
    if len(names) == 1:
        raise InputError(f"{names[0]} varies too little in the rows analysed; merge its rare levels, or leave it out.")
    raise InputError(
        f"{listing(names)} are collinear: one follows exactly from the rest, so their ratios cannot be told apart; "
        "leave one of them out."
    )


def separation(terms: Sequence[Term], separating: Bools) -> Iterator[str]:
    if separating.any():
        yield (
            f"Separation: at some values of {listing(_named(terms, separating))}, one outcome never occurs, "
            "so an ordinary ratio would be infinite or zero. Firth's penalty was used; trust the direction more than "
            "the size. Check that this was not measured after the outcome, and merge rare levels."
        )


def collinearity(terms: Sequence[Term], x: Floats) -> Iterator[str]:
    """By Fox and Monette's (1992) generalised variance inflation, for each column of a term."""
    z = standardised(x)[0]
    correlation = z.T @ z / len(z)
    inverse, inflation = np.linalg.inv(correlation), {}
    for term, own in zip(terms, places_of(terms), strict=True):
        block = np.ix_(own, own)
        inflation[term.text] = np.linalg.det(correlation[block] @ inverse[block]) ** (1 / len(own))
    inflated = [name for name, factor in inflation.items() if factor > _HIGHEST_INFLATION]
    if inflated:
        yield (
            f"Collinearity: the other terms say nearly the same as {listing(inflated)} (variance inflation up to "
            f"{max(inflation.values()):,.0f}), so those adjusted ratios are unsteady. Keep one of the terms that "
            "overlap, or combine them."
        )


def few_events(parameters: int, outcome: Outcome) -> Iterator[str]:
    events = likelihood_for(outcome).events(outcome)
    if events < _EVENTS_FOR_A_PARAMETER * parameters:
        yield (
            f"Too few events: {events:,} for {plural(parameters, 'parameter')}, where {_EVENTS_FOR_A_PARAMETER} for "
            "each is a usual minimum, so ratios may lie too far from 1. Name fewer terms, or merge rare levels."
        )


def few_clusters(outcome: Outcome) -> Iterator[str]:
    if outcome.is_repeated and outcome.patients < _FEWEST_CLUSTERS:
        yield (
            f"With only {plural(outcome.patients, 'patient')}, clustered intervals are too narrow. Summarise each "
            "patient in one row, on the Prepare page."
        )


def many_gaps(terms: Sequence[Term], blocks: Sequence[Floats]) -> Iterator[str]:
    for term, block in zip(terms, blocks, strict=True):
        share = np.isnan(block[:, 0]).mean()
        if share > _MOST_GAPS:
            yield (
                f"{term.feature.name} is missing in {percent(share)} of the rows, so the ratios lean on why it is "
                "missing. See whether they hold without this term."
            )


def drift(terms: Sequence[Term], x: Floats, fitted: Fit, outcome: Outcome) -> dict[str, float]:
    """Each term's test of proportional hazards or odds, where the model takes them to be so."""
    if isinstance(outcome, Timed):
        p_values = drift_p(x, fitted.slopes[0], outcome, places_of(terms))
    elif outcome.form == "grades":
        p_values = brant_p(x, as_classes(outcome), places_of(terms))
    else:
        return {}
    return dict(zip((term.text for term in terms), p_values, strict=True))


def drifting(p_values: Mapping[str, float], outcome: Outcome) -> Iterator[str]:
    what = likelihood_for(outcome).proportional
    for name, adjusted in zip(p_values, holm(list(p_values.values())), strict=True):
        if adjusted < 0.05:
            yield f"{what.capitalize()} are not proportional for {name} ({p_is(p_values[name])}): {_DRIFTS[what]}"


def _named(terms: Sequence[Term], columns: Bools) -> list[str]:
    return [term.text for term, own in zip(terms, places_of(terms), strict=True) if columns[own].any()]
