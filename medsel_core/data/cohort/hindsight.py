"""Columns whose values show how, or when, a patient's follow-up ended. A model would read its answer from them."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints
from medsel_core.data.cohort.follow_up import is_later_event
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.timed import CENSORED, Timed

LATER_EVENT = "looks like an event during follow-up, which is not known at the time of the decision"
FORETELLS_CENSORING = (
    "foretells who was censored before the horizon, as the year of entry does, and would pass for a risk factor"
)
COUNTS_VISITS = "shows how many rows a patient has, which differs with the outcome and is known only afterwards"
_FEW_LEVELS = 12
_BEYOND_CHANCE = 1e-12
_LEAST_LEAN, _LEAST_Z = 0.2, 4.5  # a lean is about Harrell's C for being censored, less 0.5
_IN_STEP, _FEWEST_SIZES, _SIZES_DIFFER = 0.9, 3, 2  # the last in standard errors


def hindsight_reasons(candidates: pd.DataFrame, outcomes: Outcome, has_follow_up: bool) -> dict[str, str]:
    """Column -> reason. Without follow-up in the table, a column called recurrence may well be of the past."""
    reasons = {}
    if isinstance(outcomes, Timed):
        reasons = dict.fromkeys(_foretelling_censoring(candidates, outcomes), FORETELLS_CENSORING)
    elif not has_follow_up:
        return {}
    for name, column in candidates.items():
        level, levels = pd.factorize(column.array)
        if len(levels) <= _FEW_LEVELS and (is_later_event(column) or _has_a_final_level(level, outcomes)):
            reasons[name] = LATER_EVENT
    return reasons


def counting_visits(candidates: pd.DataFrame, outcomes: Outcome) -> list[str]:
    """Where those who die have fewer visits, a visit's number or a cumulative dose tells who lived.

    Patients are compared within each outcome, so that a strong marker does not pass for such a column.
    """
    if len(np.unique(outcomes.who.rows)) < _FEWEST_SIZES:
        return []
    truths = pd.Series(outcomes.truth).groupby(outcomes.patient)
    if (truths.nunique() > 1).any():  # each visit has an outcome of its own
        return []
    truth, sizes = truths.first(), pd.Series(outcomes.who.rows).rank()
    if sizes.groupby(truth).transform("mean").var() / sizes.var() * (len(sizes) - 1) < _SIZES_DIFFER**2:
        return []
    ranks = candidates.select_dtypes("number").groupby(outcomes.patient).mean().rank()
    ranks, sizes = (each - each.groupby(truth).transform("mean") for each in (ranks, sizes))
    with np.errstate(all="ignore"):
        return list(ranks.columns[ranks.corrwith(sizes).abs() > _IN_STEP])


def _has_a_final_level(level: Ints, outcomes: Outcome) -> bool:
    """One at which nobody is censored, as among those who died in hospital."""
    if not isinstance(outcomes, Timed):
        return False
    known = level >= 0
    is_censored, shares = outcomes.event[known] == CENSORED, outcomes.who.shares[known]
    patients, censored = np.bincount(level[known], shares), np.bincount(level[known], shares * is_censored)
    if not censored.any():
        return False
    return bool((1 - censored.sum() / patients.sum()) ** patients[censored == 0].max(initial=0) < _BEYOND_CHANCE)


def _foretelling_censoring(candidates: pd.DataFrame, outcomes: Timed) -> list[str]:
    """Of those who entered late, only the ill have a known outcome; so late entry seems to make them ill.

    This is the log-rank score of each column's ranks for being censored, which a true risk factor leaves at zero.
    """
    shares, is_lost = outcomes.who.shares, outcomes.stands_for == 0
    lost = shares[is_lost].sum()
    if not lost:
        return []
    position = np.unique(outcomes.time, return_inverse=True)[1]
    at_risk = np.bincount(position, shares)[::-1].cumsum()[::-1]
    excess = shares * (is_lost - (np.bincount(position, shares * is_lost) / at_risk).cumsum()[position])
    ranks = _ordered(candidates, excess).rank(pct=True)
    leans = (ranks - ranks.mean()).fillna(0).T @ excess / lost
    return list(leans.index[leans.abs() > max(_LEAST_LEAN, _LEAST_Z / np.sqrt(12 * lost))])


def _ordered(candidates: pd.DataFrame, excess: Floats) -> pd.DataFrame:
    """The numbers; and each category of few levels, in the order of how often they are censored."""
    by_row = pd.Series(excess, candidates.index)
    categories = {
        name: by_row.groupby(column, observed=True).transform("mean")
        for name, column in candidates.select_dtypes(exclude="number").items()
        if column.nunique() <= _FEW_LEVELS
    }
    return pd.concat([candidates.select_dtypes("number"), pd.DataFrame(categories, candidates.index)], axis=1)
